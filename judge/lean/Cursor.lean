import Imports

/-! Steps through a file one command at a time. -/
namespace Proofgate
open Lean Elab

structure Cursor where
  state : Command.State
  position : Nat

structure Parsed where
  command : Syntax
  /-- Where the next token starts. -/
  next : Nat
  errors : MessageLog

def Parsed.start (parsed : Parsed) : Nat := (parsed.command.getPos?.map (·.byteIdx)).getD parsed.next
def Parsed.stop (parsed : Parsed) : Nat := (parsed.command.getTailPos?.map (·.byteIdx)).getD parsed.next

def inputOf (text : String) : Parser.InputContext := Parser.mkInputContext text "Proof.lean"

def Cursor.parse (cursor : Cursor) (input : Parser.InputContext) : Parsed :=
  let { opts, currNamespace, openDecls, .. } := cursor.state.scopes.head!
  let context := { env := cursor.state.env, options := opts, currNamespace, openDecls }
  let (command, after, errors) := Parser.parseCommand input context { pos := ⟨cursor.position⟩ } {}
  { command, next := after.pos.byteIdx, errors }

/-- Starts to elaborate a command. Proofs go on in the background until `settle`. -/
def Cursor.run (cursor : Cursor) (input : Parser.InputContext) (parsed : Parsed) : IO Cursor := do
  let before : Frontend.State := { commandState := cursor.state, parserState := {}, cmdPos := ⟨parsed.start⟩ }
  let elaborate := Frontend.runCommandElabM (withLogging (Command.elabCommandTopLevel parsed.command))
  let (_, _, after) ← IO.FS.withIsolatedStreams (elaborate.run { inputCtx := input } |>.run before)
  let messages := cursor.state.messages ++ parsed.errors ++ after.commandState.messages
  return { state := { after.commandState with messages, traceState := {} }, position := parsed.next }

/-- Waits for background work, and takes out every message so far. -/
def Cursor.settle (cursor : Cursor) : Cursor × MessageLog :=
  let background := cursor.state.snapshotTasks.flatMap (·.get.getAll)
  let messages := background.foldl (· ++ ·.diagnostics.msgLog) cursor.state.messages
  ({ cursor with state := { cursor.state with messages := {}, snapshotTasks := #[] } }, messages)

/-- Runs the commands that end by `boundary`. -/
partial def Cursor.runUntil (cursor : Cursor) (input : Parser.InputContext) (boundary : Nat) : IO Cursor := do
  let parsed := cursor.parse input
  if Parser.isTerminalCommand parsed.command || parsed.stop > boundary then
    let messages := if parsed.start < boundary then cursor.state.messages ++ parsed.errors else cursor.state.messages
    return { state := { cursor.state with messages }, position := min cursor.position boundary }
  (← cursor.run input parsed).runUntil input boundary

def Cursor.afterHeader (imports : Imports) (text : String) : IO Cursor := do
  let (_, after, _) ← parseHeader text
  let state := Command.mkState imports.env {} imports.options
  return { state := { state with infoState.enabled := false }, position := after.pos.byteIdx }

/-- The declaration in `open … in theorem …`. -/
partial def innermost (command : Syntax) : Syntax :=
  if command.isOfKind ``Parser.Command.in then innermost command[2] else command

/--
The theorem that `command` declares. Lean adds lemmas of its own along the way, and taking one of those
for the goal would accept anything. So this is the exact name written, or else the one new instance.
-/
def declaredTheorem (command : Syntax) (before after : Cursor) : Option TheoremVal := do
  let (old, env) := (before.state.env.toKernelEnv, after.state.env)
  let written := ((innermost command).find? (·.isOfKind ``Parser.Command.declId)).map fun id =>
    let name := id[0].getId
    if name.getRoot == `_root_ then name.replacePrefix `_root_ .anonymous
    else before.state.scopes.head!.currNamespace ++ name
  let candidates := env.toKernelEnv.constants.map₂.foldl (init := #[]) fun found name info => Id.run do
    let .thmInfo info := info | return found
    let fits := written.elim (Meta.isInstanceCore env name) (· == (privateToUserName? name).getD name)
    return if fits && !old.constants.contains name then found.push info else found
  if candidates.size == 1 then candidates[0]? else none

/-- Errors first, and a bounded number of each kind, so that a flood cannot hide or stall them. -/
def describeMessages (messages : MessageLog) : IO Json := do
  let (errors, others) := (messages.toList.filter (!·.isSilent)).partition (·.severity == .error)
  let shown := errors.take 500 ++ others.take 50
  return toJson (← shown.mapM fun message => do
    let stop := message.endPos.getD message.pos
    return Json.mkObj [
      ("severity", toJson message.severity),
      ("text", String.ofList ((← message.data.toString).toList.take 12000)),
      ("start", toJson [message.pos.line, message.pos.column]), ("stop", toJson [stop.line, stop.column])])

end Proofgate
