import Goals
import Submitted
import Tokens

/-! Runs submitted code. Nothing that this process says is believed. -/
namespace Proofgate.Builder
open Lean Elab

/-- What `begin` in `builder.ts` sends. Ranges count bytes. -/
structure Settings where
  slots : Option (Array (Nat × Nat))
  givenCommands : Array String
  givenHeads : Array String
  solutionModules : Array String
  standalone : Option String
  showGoals : Bool
  keepExamples : Bool
  deriving FromJson

structure Attempt where
  settings : Settings
  given : Std.HashSet String
  text : String
  input : Parser.InputContext
  cursor : Cursor
  /-- Parsed and shown to the scan, but not yet run. -/
  pending : Parsed
  goals : MessageLog := {}

/-- The parts of the pending command that the contributor wrote. -/
private def Attempt.written (attempt : Attempt) : Array (Nat × Nat) :=
  attempt.settings.slots.getD <|
    let { pending, text, given, .. } := attempt
    let source := Substring.Raw.mk text ⟨pending.start⟩ ⟨pending.stop⟩
    let head := attempt.settings.givenHeads.foldl (init := 0) fun most head => max most (source.commonPrefix head.toRawSubstring).bsize
    if given.contains source.toString then #[] else #[(pending.start + head, pending.stop)]

private def Attempt.describe (attempt : Attempt) : IO Packet := do
  let { pending, cursor, settings, .. } := attempt
  let uses := Tokens.describe cursor.state.env (settings.solutionModules.map String.toName) pending.command attempt.written
  let isLast := Parser.isTerminalCommand pending.command || pending.next ≥ attempt.text.utf8ByteSize
  return .of [
    ("start", pending.start), ("stop", pending.stop), ("next", pending.next), ("isLast", isLast),
    ("messages", ← describeMessages pending.errors), ("uses", uses)]

/-- Lean forgets an `example` and the axioms that it added. As a definition it can be audited. -/
private def withExamplesKept (command : Syntax) : Syntax :=
  Id.run <| command.replaceM fun node => pure <|
    if node.isQuot then some node
    else if !node.isOfKind ``Parser.Command.example then none
    else
      let name := mkIdentFrom node[0] (.mkSimple s!"_example_{(node.getPos?.getD 0).byteIdx}")
      let id := mkNode ``Parser.Command.declId #[name, mkNullNode]
      some (mkNode ``Parser.Command.definition #[node[0], id, node[1], node[2], mkNullNode])

private def Attempt.runPending (attempt : Attempt) : IO Attempt := do
  let { pending, cursor, settings, .. } := attempt
  let declared := ((innermost pending.command).find? (·.isOfKind ``Parser.Command.declId)).map (·[0].getId)
  let standalone := declared.isSome && declared == settings.standalone.map String.toName
  let scopes := cursor.state.scopes.map fun scope =>
    if standalone then { scope with varDecls := #[], varUIds := #[], includedVars := [] } else scope
  let withInfo := settings.showGoals && Goals.anyIn pending.command
  let pending := if settings.keepExamples then { pending with command := withExamplesKept pending.command } else pending
  let after ← Cursor.run { cursor with state.scopes := scopes } attempt.input pending withInfo
  let goals ← if withInfo then Goals.after after attempt.input else pure {}
  let after := if standalone then { after with state.scopes := cursor.state.scopes } else after
  return { attempt with cursor := after, goals := attempt.goals ++ goals }

/-- Where this file declares each of `holes`, and whether Lean could compile it. -/
private def describeHoles (env : Environment) (holes : Array Name) : Json :=
  toJson <| (holes.filter env.toKernelEnv.constants.map₂.contains).map fun name =>
    let range := (declRangeExt.find? (level := .private) env name).map fun { range, .. } =>
      [[range.pos.line, range.pos.column], [range.endPos.line, range.endPos.column]]
    Json.mkObj [("name", spell name), ("range", toJson range), ("computable", !isNoncomputable env name)]

/-- A term that cannot be written is no proof, and the reply then has no export. -/
private def exported (fields : List (String × Json)) (challenge : Submitted.Challenge) (base constants : ConstMap)
    (order : Array Name := #[]) : IO Packet := do
  let .ok (bytes, apart) ← (Submitted.write challenge base constants order).toBaseIO | return .of fields
  let changed := (apart.map userName).filter fun name => !name.isInternalDetail
  return .of (("changed", toJson (changed.map spell)) :: fields) bytes

private def compiled (fields : List (String × Json)) (env : Environment) : IO Packet :=
  IO.FS.withTempDir fun folder => do
    writeModule env (folder / "module.olean")
    let files ← (← folder.readDir).mapM fun entry => return (entry.fileName, ← IO.FS.readBinFile entry.path)
    return .of (("files", toJson (files.map fun (name, bytes) => (name, bytes.size))) :: fields) (files.foldl (· ++ ·.2) .empty)

/-- Waits for what has been started. Unless Lean found errors, hands over an `export` or a `module`, or `nothing`. -/
private def finish (start : Cursor) (attempt : Attempt) (challenge : Submitted.Challenge) (request : Packet) : IO Packet := do
  let attempt ← if ← request.get Bool "runPending" then attempt.runPending else pure attempt
  let (cursor, messages) := attempt.cursor.settle
  let env := cursor.state.env
  let fields := [
    ("messages", ← describeMessages messages), ("goals", ← describeMessages attempt.goals),
    ("holes", describeHoles env (challenge.holes.map (·.name.toName)))]
  match messages.hasErrors, ← request.get String "output" with
  | false, "export" => exported fields challenge start.state.env.toKernelEnv.constants env.toKernelEnv.constants
  | false, "module" => compiled fields env
  | _, _ => return .of fields

/-- The state after the first `boundary` bytes of a file. -/
private unsafe def openFile (imports : Imports) (request : Packet) : IO Cursor := do
  let file ← request.get (Option String) "snapshot"
  -- A snapshot cannot be read if its address, which is a hash, happens to be a library's.
  if let .ok (some (cursor, _)) ← (file.mapM fun path => readSnapshot Cursor path imports.regions).toBaseIO then
    return cursor
  let text ← request.text
  let first ← Cursor.afterHeader imports (← request.get String "module").toName text
  let before := (← first.runUntil (inputOf text) (← request.get Nat "boundary")).settle.1
  return if before.ran.isEmpty then first else before

/-- Lean's parser knows the end of a file only if it stands right there. What cannot be skipped is left for it to refuse. -/
private def nextToken (cursor : Cursor) (input : Parser.InputContext) : Nat :=
  let env := cursor.state.env
  let after := Parser.whitespace.run input { env, options := {} } (Parser.getTokenTable env)
    ((Parser.mkParserState "").setPos ⟨cursor.position⟩)
  if after.hasError then cursor.position else after.pos.byteIdx

unsafe def main : IO Unit := do
  let challenge ← IO.mkRef (none : Option Submitted.Challenge)
  let start ← IO.mkRef (none : Option Cursor)
  let attempt ← IO.mkRef (none : Option Attempt)
  let advance (next : Attempt) : IO Packet := do attempt.set next; next.describe
  serveWithImports fun imports op request => do
    match op with
    | "challenge" =>
      challenge.set (← Submitted.Challenge.read (← request.get _ "holes") request.payload)
      return .of []
    | "open" =>
      start.set (← openFile imports request)
      return .of []
    | "begin" =>
      let (text, settings) := (← request.text, ← request.get Settings "settings")
      let (input, cursor, skipKernel) := (inputOf text, ← required start, ← request.get Bool "skipKernel")
      let cursor : Cursor := { cursor with state.scopes := cursor.state.scopes.map fun scope =>
        if skipKernel then { scope with opts := scope.opts.setBool `debug.skipKernelTC true } else scope }
      -- What follows the preamble could continue its last command, which then has to run again.
      if let some (first, last) := cursor.ran.head? then
        if ({ cursor with position := first }.parse input).stop != last then return .of [("continuesPreamble", true)]
      let cursor : Cursor := { cursor with position := nextToken cursor input }
      advance { settings, given := .ofArray settings.givenCommands, text, input, cursor, pending := cursor.parse input }
    | "step" =>
      let current ← (← required attempt).runPending
      advance { current with pending := current.cursor.parse current.input }
    | "finish" => finish (← required start) (← required attempt) (← required challenge) request
    -- All that the challenge does not import is the solution's, libraries included.
    | "collect" =>
      let (constants, order) ← withModules imports.env request
      exported [] (← required challenge) imports.env.toKernelEnv.constants constants order
    | _ => throw (.userError s!"unknown request {op}")

end Proofgate.Builder
