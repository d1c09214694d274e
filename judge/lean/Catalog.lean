import Battery

/-! The maintainers' program: it helps to import and admit problems, and has no part in any proof's verdict. -/
open Lean Proofgate

unsafe def main (arguments : List String) : IO Unit := do
  searchPathRef.set (arguments.tail.map (⟨·⟩))
  let imports ← IO.mkRef (none : Option Imports)
  let audit ← IO.mkRef ({} : Audit)
  let target ← IO.mkRef (none : Option Inspection.Target)
  let trail ← IO.mkRef ({} : Trail Inspection.Progress)
  serve fun op request => do
    match op with
    | "header" => Outline.header (← request.text)
    | "import" =>
      audit.set (← loadToolchainAxioms (← request.get String "axioms"))
      match ← importForElaboration request with
      | .ok loaded => imports.set loaded; return .of []
      | .error complaint => return .of [("complaint", complaint)]
    | "outline" => Outline.run (← required imports) audit (← request.text)
    | "inspect" =>
      let (reply, found) ← Inspection.run (← required imports) trail (← request.text) (← request.get Nat "holeEnd")
      target.set found
      return reply
    | "probe" => Battery.run (← required target) audit (← request.get _ "settings")
    | _ => throw (.userError s!"unknown request {op}")
  IO.Process.exit 0
