import Terms

/-! Writes declarations in the export format, which `ExportReader` describes. -/
namespace Proofgate.ExportWriter
open Lean

structure Plan where
  env : Kernel.Environment
  /-- Constants that are written out when reached; the reader must already have the others. -/
  includes : Name → Bool
  rename : Name → Name := id
  /-- Keep only what decides the meaning: no proofs, no hints, and no name that a definition replaces. -/
  meaningOnly := false

structure State where
  output : String := ""
  /-- Equal lines are written once, which makes the text independent of sharing in memory. -/
  lines : Std.HashMap String Nat := {}
  counts : Array Nat := #[1, 1, 0]
  names : Std.HashMap Name Nat := {}
  levels : Std.HashMap Level Nat := {}
  terms : Std.HashMap Expr Nat := {}
  reached : NameHashSet := {}
  aliases : Std.HashMap Name Name := {}

abbrev M := ReaderT Plan (StateRefT State IO)

private def line (tag : Char) (numbers : List Nat) : String :=
  (numbers.foldl (fun text number => text.push ' ' ++ number.repr) tag.toString).push '\n'

private def emit (text : String) : M Unit := modify fun state => { state with output := state.output ++ text }

private def entry (table : Nat) (tag : Char) (numbers : List Nat) : M Nat := do
  let text := line tag numbers
  if let some index := (← get).lines[text]? then return index
  emit text
  modifyGet fun state =>
    let index := state.counts[table]!
    (index, { state with lines := state.lines.insert text index, counts := state.counts.set! table (index + 1) })

private def counted (numbers : List Nat) : List Nat := numbers.length :: numbers

private def codePoints (text : String) : List Nat := counted (text.toList.map Char.toNat)

private partial def name (value : Name) : M Nat := do
  if let some index := (← get).names[value]? then return index
  let index ← match value with
    | .anonymous => pure 0
    | .str parent text => entry 0 's' ((← name parent) :: codePoints text)
    | .num parent number => entry 0 'i' [← name parent, number]
  modify fun state => { state with names := state.names.insert value index }
  return index

private def names (values : List Name) : M (List Nat) := counted <$> values.mapM name

private def constantName (value : Name) : M Nat := do
  let plan ← read
  let definedByValue := plan.env.find? value matches some (.defnInfo _) | some (.thmInfo _)
  unless plan.meaningOnly && (definedByValue || !isImported plan.env value) do
    return ← name (plan.rename value)
  if let some known := (← get).aliases[value]? then return ← name known
  name (← modifyGet fun state =>
    let numbered := Name.num .anonymous state.aliases.size
    (numbered, { state with aliases := state.aliases.insert value numbered }))

private partial def level (value : Level) : M Nat := do
  if let some index := (← get).levels[value]? then return index
  let index ← match value with
    | .zero => pure 0
    | .succ inner => entry 1 '+' [← level inner]
    | .max left right => entry 1 'm' [← level left, ← level right]
    | .imax left right => entry 1 'x' [← level left, ← level right]
    | .param parameter => entry 1 'u' [← name parameter]
    | .mvar _ => throw (.userError "a term holds a universe metavariable")
  modify fun state => { state with levels := state.levels.insert value index }
  return index

mutual
private partial def term (value : Expr) : M Nat := do
  if let some index := (← get).terms[value]? then return index
  let index ← match value with
    | .bvar index => entry 2 'v' [index]
    | .sort sort => entry 2 'y' [← level sort]
    | .const used levels => constant used; entry 2 'c' ((← constantName used) :: counted (← levels.mapM level))
    | .app function argument => entry 2 'a' [← term function, ← term argument]
    | .lam _ type body _ => entry 2 'f' [← term type, ← term body]
    | .forallE _ type body _ => entry 2 'p' [← term type, ← term body]
    | .letE _ type bound body _ => entry 2 'l' [← term type, ← term bound, ← term body]
    | .lit (.natVal number) => entry 2 'n' [number]
    | .lit (.strVal text) => entry 2 't' (codePoints text)
    | .proj type field inner => constant type; entry 2 'j' [← constantName type, field, ← term inner]
    | .mdata _ inner => term inner
    | .fvar _ | .mvar _ => throw (.userError "a term holds a free variable or a metavariable")
  modify fun state => { state with terms := state.terms.insert value index }
  return index

partial def signature (info : ConstantVal) : M (List Nat) := do
  let type ← term info.type
  return (← constantName info.name) :: (← names info.levelParams) ++ [type]

/-- Writes a constant after everything that it needs. -/
partial def constant (wanted : Name) : M Unit := do
  let { env, includes, meaningOnly, .. } ← read
  unless includes wanted do return
  let leader := blockLeader env wanted
  if (← get).reached.contains leader then return
  modify fun state => { state with reached := state.reached.insert leader }
  let some info := env.find? leader | throw (.userError s!"unknown constant {leader}")
  let valued (tag : Char) (value : Expr) (all : List Name) (extra : List Nat := []) : M Unit := do
    let head := (← signature info.toConstantVal) ++ [← term value]
    if meaningOnly then emit (line tag head) else emit (line tag (head ++ (← names all) ++ extra))
  match info with
  | .thmInfo { value, all, .. } =>
    if meaningOnly then emit (line 'T' (← signature info.toConstantVal)) else valued 'T' value all
  | .opaqueInfo { value, all, .. } => valued 'O' value all
  | .defnInfo { value, all, hints, .. } =>
    valued 'D' value all [match hints with | .opaque => 0 | .abbrev => 1 | .regular height => height.toNat + 2]
  | .inductInfo block =>
    let types ← (inductiveBlock env block).mapM fun type => do
      let ctors ← type.ctors.mapM fun ctor => return [← constantName ctor.name, ← term ctor.type]
      return [← constantName type.name, ← term type.type, ctors.length] ++ ctors.flatten
    emit (line 'I' ((← names block.levelParams) ++ [block.numParams, types.length] ++ types.flatten))
  | _ => emit (line 'A' (← signature info.toConstantVal))
end

/-- Writes `goal` as an axiom: a statement without its proof. -/
def statement (goal : ConstantVal) : M Unit := do emit (line 'A' (← signature goal))

def run (plan : Plan) (action : M Unit) : IO ByteArray :=
  return (← action.run plan |>.run {}).2.output.toUTF8

end Proofgate.ExportWriter
