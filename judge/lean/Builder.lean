import Cursor
import ExportWriter
import Tokens

/-! Runs submitted code. Nothing that this process says is believed. -/
namespace Proofgate.Builder
open Lean Elab

structure Attempt where
  input : Parser.InputContext
  slots : Array (Nat × Nat)
  cursor : Cursor
  /-- Parsed and shown to the scan, but not yet run. -/
  pending : Parsed

private def Attempt.describe (attempt : Attempt) : IO Packet :=
  let { pending, slots, .. } := attempt
  return .of [
    ("start", pending.start), ("stop", pending.stop), ("next", pending.next),
    ("messages", ← describeMessages pending.errors), ("uses", Tokens.describe pending.command slots)]

/-- Runs the pending command, which is the theorem, and exports what its proof reaches. -/
private def finish (start : Cursor) (attempt : Attempt) (request : Packet) : IO Packet := do
  let skipKernel ← request.get Bool "skipKernel"
  let scopes := attempt.cursor.state.scopes.map fun scope =>
    if skipKernel then { scope with opts := scope.opts.setBool `debug.skipKernelTC true } else scope
  let cursor := { attempt.cursor with state.scopes := scopes }
  let (cursor, messages) := (← cursor.run attempt.input attempt.pending).settle
  let described := [("messages", ← describeMessages messages)]
  if messages.hasErrors then return .of described
  let (trusted, env) := (start.state.env.toKernelEnv, cursor.state.env.toKernelEnv)
  let some proof := declaredTheorem attempt.pending.command attempt.cursor cursor | return .of described
  -- Helpers can shift the names that Lean generates, so ours must not be taken for the statement's.
  let taken := (← request.get (Array String) "avoid").map String.toName
  let rename (name : Name) := if taken.contains name then name.str "submitted" else name
  let plan : ExportWriter.Plan := { env, includes := (!trusted.constants.contains ·), rename }
  try return .of described (← ExportWriter.run plan (ExportWriter.constant proof.name))
  catch _ => return .of described

unsafe def main : IO Unit := do
  let imports ← IO.mkRef (none : Option Imports)
  let start ← IO.mkRef (none : Option Cursor)
  let attempt ← IO.mkRef (none : Option Attempt)
  let advance (next : Attempt) : IO Packet := do attempt.set next; next.describe
  serve fun op request => do
    match op with
    | "import" =>
      imports.set (← IO.ofExcept (← importForElaboration request))
      return .of []
    | "open" =>
      let imports ← required imports
      let file ← request.get (Option String) "snapshot"
      -- A snapshot cannot be read if its address, which is a hash, happens to be a library's.
      if let .ok (some (cursor, _)) ← (file.mapM fun path => readSnapshot Cursor path imports.regions).toBaseIO then
        start.set cursor
      else
        let text ← request.text
        let cursor ← (← Cursor.afterHeader imports text).runUntil (inputOf text) (← request.get Nat "boundary")
        start.set cursor.settle.1
      return .of []
    | "begin" =>
      let cursor ← required start
      let input := inputOf (← request.text)
      advance { input, cursor, slots := ← request.get _ "slots", pending := cursor.parse input }
    | "step" =>
      let current ← required attempt
      let cursor ← current.cursor.run current.input current.pending
      advance { current with cursor, pending := cursor.parse current.input }
    | "finish" => finish (← required start) (← required attempt) request
    | _ => throw (.userError s!"unknown request {op}")

end Proofgate.Builder
