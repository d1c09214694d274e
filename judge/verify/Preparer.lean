import Axioms
import ExportWriter
import Trail

/-! Compiles a challenge's own text, in a process that never sees a solution. -/
namespace Proofgate.Preparer
open Lean Elab

/-- See `Hole` in `challenge.ts`. Offsets count bytes. -/
structure Wanted where
  name : Option String
  offset : Option Nat
  kind : Option String
  negates : Option Nat
  deriving FromJson

private structure Found where
  info : ConstantInfo
  /-- Where its command starts, and its first `sorry`. -/
  head : Option (Nat × Nat) := none
  posedComputable := false

/-- Whether `goal` is the negation of the whole type of `claim`, at some universe levels. -/
private def negates (goal claim : ConstantInfo) : Bool :=
  let shape (type : Expr) := type.consumeMData.replaceLevel fun _ => some .zero
  shape goal.type == shape (mkNot claim.type)

/-- A cancel token is a promise that is never kept, and saving a snapshot would wait on it for ever. -/
private partial def releaseTokens (tasks : Array (Language.SnapshotTask Language.SnapshotTree)) : BaseIO Unit :=
  tasks.forM fun task => do
    task.cancelTk?.forM (·.set)
    releaseTokens task.get.children

private def settleForSaving (cursor : Cursor) : IO (Cursor × MessageLog) := do
  -- Every task has ended before any token is set.
  let settled ← IO.lazyPure fun _ => cursor.settle
  releaseTokens cursor.background.toArray
  return settled

/-- Runs the rest of the file. For each of `offsets`, gives what the command that holds it declares. -/
private def runRest (start : Cursor) (input : Parser.InputContext) (offsets : Array Nat) :
    IO (Cursor × Std.HashMap Nat (Array Found)) := do
  let mut cursor := start
  let mut found := {}
  repeat
    let parsed := cursor.parse input
    if Parser.isTerminalCommand parsed.command then
      return ({ cursor with state.messages := cursor.state.messages ++ parsed.errors }, found)
    let after ← cursor.run input parsed
    let inside := offsets.filter fun offset => parsed.start ≤ offset && offset < parsed.stop
    for offset in inside do
      found := found.insert offset <| (declaredBy parsed.command cursor after).map fun info =>
        let exempt := cursor.state.scopes.head!.isNoncomputable || isNoncomputable after.state.env info.name
        { info, head := (parsed.start, inside.foldl min offset), posedComputable := !exempt }
    cursor := after
  throw (.userError "the file has no end")

/-- The constants that a request for a hole stands for. Empty if there is none of the right kind. -/
private def resolve (audit : IO.Ref Audit) (env : Kernel.Environment) (constants : ConstMap)
    (declared : Std.HashMap Nat (Array Found)) (wanted : Wanted) : IO (Array Found) := do
  let named := wanted.name.bind (constants.map₂.find? ·.toName) |>.toArray.map ({ info := · })
  -- What is complete without its `sorry` is not the hole that was posed.
  let posed ← (wanted.offset.bind (declared[·]?) |>.getD #[]).filterM fun { info, .. } =>
    return (← auditConstants audit env #[info.name]).contains ``sorryAx
  return (named ++ posed).filter fun { info, .. } =>
    let kind := match info with | .thmInfo _ => "theorem" | .defnInfo _ => "definition" | _ => ""
    kind != "" && !info.isUnsafe && !info.isPartial && wanted.kind.all (· == kind) &&
      wanted.negates.all fun offset => (declared.getD offset #[]).any (negates info ·.info)

/-- Whether a value fixes nothing: it is a `sorry`, or a function or structure with nothing else in it. -/
private partial def isOpen (env : Environment) : Expr → Bool
  | .lam _ _ body _ | .letE _ _ _ body _ | .mdata _ body => isOpen env body
  | value =>
    if value.isAppOfArity ``sorryAx 2 || isPlacedSorry value then true
    else if value.isAppOfArity ``Id.run 2 || (value.isAppOfArity ``Pure.pure 4 && value.getAppArgs[0]!.isConstOf ``Id) then isOpen env value.appArg!
    else match value.getAppFn.constName?.bind (env.find? ·) with
      | some (.ctorInfo info) =>
        isStructure env info.induct && value.getAppNumArgs == info.numParams + info.numFields &&
          (value.getAppArgs.extract info.numParams).all (isOpen env)
      | _ => false

/-- The type of a `match` is `Prop` only once it is reduced. -/
private def isProof (env : Environment) (info : ConstantInfo) : Bool :=
  let sort := (Kernel.check env {} info.type >>= Kernel.whnf env {}).toOption
  (info matches .thmInfo _) || sort.any fun sort => sort.isSort && sort.sortLevel!.isAlwaysZero

private def Found.isPartlyGiven (env : Environment) (found : Found) : Bool :=
  found.head.isSome && !isProof env found.info && !(found.info.value?.any (isOpen env))

/-- The meaning of the values of `given`, which are among `holes`. -/
private def givenParts (constants : ConstMap) (holes : Array Name) (given : Array ConstantInfo) : IO ByteArray := do
  let values := given.mapIdx fun index info => ConstantInfo.defnInfo
    { info.toConstantVal with name := .num `given index, value := info.value!, hints := .opaque, safety := .safe }
  let constants := values.foldl (fun all info => all.insert info.name info) constants
  ExportWriter.write { constants, includes := fun _ => true, holes, meaningOnly := true } (holes ++ values.map (·.name))

private def describe (env : Environment) : Found → Json
  | found@{ info, head, posedComputable } =>
    let isProof := isProof env info
    let inUse := levelsInUse info.toConstantVal
    Json.mkObj [
      ("name", spell info.name), ("kind", if info matches .thmInfo _ then "theorem" else "definition"),
      ("isProof", isProof), ("computable", posedComputable && !isProof && !info.type.getForallBody.isSort),
      ("isPartlyGiven", found.isPartlyGiven env), ("arity", info.type.getNumHeadForalls),
      ("levelRanks", toJson (info.levelParams.map inUse.idxOf)), ("head", toJson head)]

private def binderNames : Expr → List Name
  | .forallE name _ body _ => name :: binderNames body
  | _ => []

/-- Returns the reply, and the point from which a solution that starts with the same text goes on. -/
private def prepare (imports : Imports) (audit : IO.Ref Audit) (trail : IO.Ref (Trail Cursor)) (request : Packet) :
    IO (Packet × Cursor) := do
  let text ← request.text
  let input := inputOf text
  let wanted ← request.get (Array Wanted) "holes"
  let offsets := wanted.flatMap fun { offset, negates, .. } => offset.toArray ++ negates.toArray
  let boundary := offsets.foldl min (offsets[0]?.getD 0)
  let first ← Cursor.afterHeader imports (← request.get String "module").toName text
  let start ← Trail.fold trail input text boundary first id (·.run input)
  let (start, preambleMessages) ← settleForSaving (← start.runUntil input boundary)
  let (last, declared) ← runRest start input offsets
  let messages := preambleMessages ++ (← settleForSaving last).2
  if messages.hasErrors then return (.of [("errors", ← describeMessages messages)], start)

  let env := last.state.env.toKernelEnv
  let (constants, _) ← withModules last.state.env request
  let resolved ← wanted.mapM (resolve audit env constants declared)
  if let some index := resolved.findIdx? (·.isEmpty) then return (.of [("noHole", index)], start)
  let found := resolved.flatten.foldl (init := #[]) fun all next =>
    if all.any (·.info.name == next.info.name) then all else all.push next
  let holes := found.map (·.info.name)
  let own := localConstants constants
  let preamble := start.state.env.toKernelEnv.constants.map₂
  -- Besides what the holes reach, a solution may take these as given.
  let given := own.filter fun info =>
    !info.isUnsafe && !info.isPartial && (preamble.contains info.name || info matches .axiomInfo _ | .inductInfo _)
  let exported ← ExportWriter.write { constants, includes := (!isImported constants ·), holes }
    (given.map (·.name) ++ holes)
  -- Under `module`, an import whose value is hidden looks like an axiom here. The checker sees through it.
  let axioms := (← auditConstants audit env (constantsIn (found.map (·.info.type))) holes).filter fun name =>
    !holes.contains name && (!isImported env.constants name || getOriginalConstKind? last.state.env name == some .axiom)
  let names := own.map (userName ·.name) ++ found.flatMap (binderNames ·.info.type |>.toArray)
  let signed := !(← request.get Bool "unsigned")
  let meaning ← if signed then ExportWriter.meaning constants holes else pure .empty
  let partlyGiven := (found.filter (·.isPartlyGiven last.state.env)).map (·.info)
  let parts ← if signed && !partlyGiven.isEmpty then givenParts constants holes partlyGiven else pure .empty
  let reply := Packet.of (payload := exported ++ meaning ++ parts) [
    ("holes", toJson (found.map (describe last.state.env))), ("axioms", toJson (axioms.map spell)),
    ("ownNames", toJson ((names.filter (!·.isInternalDetail)).map (·.toString (escape := false)))),
    ("commands", toJson last.ran), ("preambleEnd", toJson ((start.ran.head?.map (·.2)).getD 0)),
    ("exportBytes", exported.size), ("meaningBytes", meaning.size)]
  return (reply, start)

unsafe def main (audit : IO.Ref Audit) : IO Unit := do
  let latest ← IO.mkRef (none : Option Cursor)
  let trail ← IO.mkRef ({} : Trail Cursor)
  serveWithImports fun imports op request => do
    match op with
    | "prepare" =>
      let (reply, start) ← prepare imports audit trail request
      latest.set start
      return reply
    | "saveImports" =>
      Snapshot.write imports.env imports.options (← request.get String "folder") (.mkSimple (← request.get String "key"))
      return .of []
    | "savePreamble" =>
      saveSnapshot (← request.get String "file") (.mkSimple (← request.get String "key")) (← required latest) imports.regions
      return .of []
    | _ => throw (.userError s!"unknown request {op}")

end Proofgate.Preparer
