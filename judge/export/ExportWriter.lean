import Terms

/-! Writes declarations in the export format, which `ExportReader` describes. -/
namespace Proofgate.ExportWriter
open Lean

structure Plan where
  constants : ConstMap
  /-- Constants that are written out when reached; the reader must already have the others. -/
  includes : Name → Bool
  /-- These are written as axioms: with their types, and without their values. -/
  holes : Array Name := #[]
  rename : Name → Name := id
  /-- For each constant whose universe parameters change places, the old position of each new one. -/
  levelOrders : NameMap (List Nat) := {}
  /-- Keep only what decides the meaning: no proofs, no hints, and no name that a definition replaces. -/
  meaningOnly := false

structure State where
  output : String := ""
  /-- For a meaning, equal lines are written once, which makes the text independent of sharing in memory. -/
  lines : Std.HashMap String Nat := {}
  counts : Array Nat := #[1, 1, 0]
  names : Std.HashMap Name Nat := {}
  levels : Std.HashMap Level Nat := {}
  terms : Std.HashMap Expr Nat := {}
  reached : NameHashSet := {}
  aliases : Std.HashMap Name Name := {}

abbrev M := ReaderT Plan (StateRefT State IO)

/-- Halves long numerals, because `Nat.repr` takes quadratic time. -/
private partial def decimal (number : Nat) : String :=
  if number < 1000000000 then number.repr else
  let width := number.log2 * 3 / 20
  let low := decimal (number % 10 ^ width)
  (decimal (number / 10 ^ width)).pushn '0' (width - low.utf8ByteSize) ++ low

private def appendLine (text : String) (tag : Char) (numbers : List Nat) : String :=
  (numbers.foldl (fun text number => text.push ' ' ++ decimal number) (text.push tag)).push '\n'

private def emit (tag : Char) (numbers : List Nat) : M Unit :=
  modify fun state => { state with output := appendLine state.output tag numbers }

private def entry (table : Nat) (tag : Char) (numbers : List Nat) : M Nat := do
  let index := (← get).counts[table]!
  if (← read).meaningOnly then
    let text := appendLine "" tag numbers
    if let some earlier := (← get).lines[text]? then return earlier
    modify fun state => { state with lines := state.lines.insert text index }
  emit tag numbers
  modify fun state => { state with counts := state.counts.set! table (index + 1) }
  return index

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
  let definedByValue := plan.constants.find? value matches some (.defnInfo _) | some (.thmInfo _)
  unless plan.meaningOnly && (definedByValue || !isImported plan.constants value) do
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

private def reordered (owner : Name) (levels : List α) : M (List α) :=
  return ((← read).levelOrders.find? owner).elim levels (·.filterMap (levels[·]?))

private def withNumberedLevels (info : ConstantVal) : ConstantVal :=
  let numbered := (List.range info.levelParams.length).map (Name.num `u)
  { info with levelParams := numbered, type := info.type.instantiateLevelParams info.levelParams (numbered.map .param) }

mutual
private partial def term (value : Expr) : M Nat := do
  if let some index := (← get).terms[value]? then return index
  let index ← match value with
    | .bvar index => entry 2 'v' [index]
    | .sort sort => entry 2 'y' [← level sort]
    | .const used levels =>
      constant used
      entry 2 'c' ((← constantName used) :: counted (← (← reordered used levels).mapM level))
    | .app function argument =>
      -- A `sorry` carries its position, which is no part of its meaning.
      if (← read).meaningOnly && isPlacedSorry value then term function
      else entry 2 'a' [← term function, ← term argument]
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

private partial def signature (info : ConstantVal) : M (List Nat) := do
  let type ← term info.type
  return (← constantName info.name) :: (← names (← reordered info.name info.levelParams)) ++ [type]

/-- Writes a constant after everything that it needs. -/
private partial def constant (wanted : Name) : M Unit := do
  let { constants, includes, holes, meaningOnly, .. } ← read
  unless includes wanted do return
  let leader := blockLeader constants wanted
  if (← get).reached.contains leader then return
  modify fun state => { state with reached := state.reached.insert leader }
  let some info := constants.find? leader | throw (.userError s!"unknown constant {leader}")
  if holes.contains leader then
    let stated := if meaningOnly then withNumberedLevels info.toConstantVal else info.toConstantVal
    return ← emit 'A' (← signature stated)
  let valued (tag : Char) (value : Expr) (all : List Name) (extra : List Nat := []) : M Unit := do
    let head := (← signature info.toConstantVal) ++ [← term value]
    if meaningOnly then emit tag head else emit tag (head ++ (← names all) ++ extra)
  match info with
  | .thmInfo { value, all, .. } =>
    if meaningOnly then emit 'T' (← signature info.toConstantVal) else valued 'T' value all
  | .opaqueInfo { value, all, .. } => valued 'O' value all
  | .defnInfo { value, all, hints, .. } =>
    valued 'D' value all [match hints with | .opaque => 0 | .abbrev => 1 | .regular height => height.toNat + 2]
  | .inductInfo block =>
    let types ← (inductiveBlock constants block).mapM fun type => do
      let ctors ← type.ctors.mapM fun ctor => return [← constantName ctor.name, ← term ctor.type]
      return [← constantName type.name, ← term type.type, ctors.length] ++ ctors.flatten
    emit 'I' ((← names block.levelParams) ++ [block.numParams, types.length] ++ types.flatten)
  | _ => emit 'A' (← signature info.toConstantVal)
end

/-- Writes `roots` in order, each after all that it reaches. -/
def write (plan : Plan) (roots : Array Name) : IO ByteArray :=
  return (← (roots.forM constant).run plan |>.run {}).2.output.toUTF8

/-- Text that two sets of holes share exactly when they say the same things about the same definitions. -/
def meaning (constants : ConstMap) (holes : Array Name) : IO ByteArray :=
  write { constants, includes := fun _ => true, holes, meaningOnly := true } holes

end Proofgate.ExportWriter
