import Axioms
import ExportWriter
import Trail

/-! Compiles a problem's own text, in a process that never sees a proof. -/
namespace Proofgate.Preparer
open Lean Elab

/-- Text that two statements share exactly when they say the same thing about the same definitions. -/
private def meaning (env : Kernel.Environment) (goal : ConstantVal) : IO ByteArray :=
  let numbered := (List.range goal.levelParams.length).map (Name.num `u)
  let type := goal.type.instantiateLevelParams goal.levelParams (numbered.map .param)
  ExportWriter.run { env, includes := fun _ => true, meaningOnly := true } <|
    ExportWriter.statement { goal with levelParams := numbered, type }

private def exportStatement (before after : Kernel.Environment) (goal : ConstantVal) : IO ByteArray :=
  ExportWriter.run { env := after, includes := (!isImported after ·) } do
    for info in localConstants before do
      unless info.isUnsafe || info.isPartial do ExportWriter.constant info.name
    ExportWriter.statement goal

/-- Whether `goal` is the negation of the whole type of an earlier theorem, at some universe levels. -/
private def negates (env : Kernel.Environment) (goal : ConstantVal) (name : Name) : Bool :=
  let shape (type : Expr) := type.consumeMData.replaceLevel fun _ => some .zero
  (env.find? name).any fun claim => shape goal.type == shape (mkNot claim.type)

/-- A cancel token is a promise that is never kept, and saving a snapshot would wait on it for ever. -/
private partial def releaseTokens (tasks : Array (Language.SnapshotTask Language.SnapshotTree)) : BaseIO Unit :=
  tasks.forM fun task => do
    task.cancelTk?.forM (·.set)
    releaseTokens task.get.children

private def settleForSaving (cursor : Cursor) : IO (Cursor × MessageLog) := do
  -- Every task has ended before any token is set.
  let settled ← IO.lazyPure fun _ => cursor.settle
  releaseTokens cursor.state.snapshotTasks
  return settled

/-- Returns the reply, and the point from which a submission goes on. -/
private def prepare (imports : Imports) (audit : IO.Ref Audit) (trail : IO.Ref (Trail Cursor)) (request : Packet) :
    IO (Packet × Cursor) := do
  let text ← request.text
  let input := inputOf text
  let hole ← request.get Nat "holeEnd"
  let boundary ← request.get Nat "boundary"
  let start ← Trail.fold trail input text boundary (← Cursor.afterHeader imports text) id (·.run input)
  let start ← start.runUntil input boundary
  let (start, preambleMessages) ← settleForSaving start
  let before ← start.runUntil input (hole - 1)
  let parsed := before.parse input
  let after ← before.run input parsed
  let (_, messages) ← settleForSaving (← after.runUntil input text.utf8ByteSize)
  let messages := preambleMessages ++ messages
  if messages.hasErrors then return (.of [("errors", ← describeMessages messages)], start)
  let (envBefore, env) := (before.state.env.toKernelEnv, after.state.env.toKernelEnv)
  let (some declared, true) := (declaredTheorem parsed.command before after, parsed.stop == hole)
    | return (.of [("noTheorem", true)], start)
  -- A theorem that is complete without its `sorry` is not the one that was posed.
  unless (← auditConstants audit env #[declared.name]).contains ``sorryAx do return (.of [("noTheorem", true)], start)
  let goal := declared.toConstantVal
  let used := constantsIn #[goal.type]
  let exported ← exportStatement envBefore env goal
  let generated := (localConstants env).map (·.name) |>.filter fun name =>
    name != goal.name && !envBefore.constants.contains name
  let refuted := (← request.get (Option String) "negationOf").map String.toName
  let reply := Packet.of (payload := exported ++ (← meaning env goal)) [
    ("theorem", goal.name.toString),
    ("axioms", toJson ((← auditConstants audit env used).map toString)),
    ("generated", toJson (generated.map toString)),
    ("negates", refuted.any (negates envBefore goal)),
    ("hasPreamble", !(localConstants start.state.env.toKernelEnv).isEmpty),
    ("exportBytes", exported.size)]
  return (reply, start)

unsafe def main : IO Unit := do
  let imports ← IO.mkRef (none : Option Imports)
  let audit ← IO.mkRef ({} : Audit)
  let latest ← IO.mkRef (none : Option Cursor)
  let trail ← IO.mkRef ({} : Trail Cursor)
  serve fun op request => do
    match op with
    | "import" =>
      audit.set (← loadToolchainAxioms (← request.get String "axioms"))
      match ← importForElaboration request with
      | .ok loaded => imports.set loaded; return .of []
      | .error complaint => return .of [("complaint", complaint)]
    | "prepare" =>
      let (reply, start) ← prepare (← required imports) audit trail request
      latest.set start
      return reply
    | "savePreamble" =>
      saveSnapshot (← request.get String "file") (.mkSimple (← request.get String "key"))
        (← required latest) (← required imports).regions (closures := true)
      return .of []
    | _ => throw (.userError s!"unknown request {op}")

end Proofgate.Preparer
