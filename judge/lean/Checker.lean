import Axioms
import Imports
import Replay

/-! The process whose word counts. It runs no submitted code and no library initialiser. -/
namespace Proofgate.Checker
open Lean

private def refuse (refusal : Refusal) : Packet := .of [("refusal", toJson refusal)]

private def check (statement : Statement) (audit : IO.Ref Audit) (request : Packet) : IO Packet := do
  match replay addChecked statement request.payload (← request.get Bool "mayDeclareTypes") with
  | .error refusal => return refuse refusal
  | .ok env =>
    let axioms ← auditConstants audit env #[statement.goal.name]
    return .of [("axioms", toJson (axioms.map fun name =>
      Json.mkObj [("name", name.toString), ("trusted", statement.env.constants.contains name)]))]

/--
Comparator replays constants in the order of their names' hashes, and the kernel needs these two
before it can unfold a string literal. This name's hash is zero, so it goes first and brings them.
-/
private def literalAnchor : ConstantInfo :=
  let name := Name.num `proofgate 3881276344392158545
  let letter := mkApp (mkConst ``Char.ofNat) (mkRawNatLit 0)
  let letters := mkApp3 (mkConst ``List.cons [0]) (mkConst ``Char) letter (mkApp (mkConst ``List.nil [0]) (mkConst ``Char))
  .defnInfo {
    name, levelParams := [], type := mkConst ``String, value := mkApp (mkConst ``String.ofList) letters,
    hints := .opaque, safety := .safe }

/-- Writes the statement and its proof as a module, for Comparator to judge afresh. -/
private def writeSolution (statement : Statement) (request : Packet) : IO Packet := do
  match replay addUnchecked statement request.payload true with
  | .error refusal => return refuse refusal
  | .ok env =>
    writeConstants (← request.get String "file") moduleName env.header.imports ((localConstants env).push literalAnchor)
    return .of [("anchor", literalAnchor.name.toString)]

unsafe def main : IO Unit := do
  let imports ← IO.mkRef (none : Option Kernel.Environment)
  let statement ← IO.mkRef (none : Option Statement)
  let audit ← IO.mkRef ({} : Audit)
  serve fun op request => do
    match op with
    | "import" =>
      audit.set (← loadToolchainAxioms (← request.get String "axioms"))
      imports.set (← importForKernel request)
      return .of []
    | "open" =>
      statement.set none
      let add := if ← request.get Bool "trusted" then addUnchecked else addChecked
      match loadStatement add (← required imports) request.payload with
      | .ok loaded =>
        statement.set loaded
        -- Walks the libraries under the statement now, while the proof is still being built.
        discard (auditConstants audit loaded.env (constantsIn #[loaded.goal.type]))
        return .of []
      | .error refusal => return refuse refusal
    | "check" => check (← required statement) audit request
    | "writeSolution" => writeSolution (← required statement) request
    | _ => throw (.userError s!"unknown request {op}")

end Proofgate.Checker
