import Protocol
import Snapshot

/-! Loads a file's imports, from the modules or from a snapshot of the result. -/
namespace Proofgate
open Lean Elab

/-- Private names embed the module's name, so statement and solution share this one. -/
def moduleName : Name := `Proof

structure Imports where
  env : Environment
  options : Options
  /-- The mapped files that a snapshot taken on top of these imports may point into. -/
  regions : Array CompactedRegion

def parseHeader (text : String) : IO (HeaderSyntax × Parser.ModuleParserState × MessageLog) :=
  Parser.parseHeader (Parser.mkInputContext text "Proof.lean")

/-- Imports for elaboration, which runs the libraries' initialisers. `Except` holds Lean's complaint. -/
unsafe def importForElaboration (request : Packet) (leakEnv := true) : IO (Except String Imports) := do
  -- Linters cannot change a verdict, and are a large share of the time on long proofs.
  let quiet := Command.lintersRef.set #[]
  enableInitializersExecution
  loadNativeCode (← request.get _ "dynlibs") (← request.get _ "plugins")
  enableInitializersExecution
  if let some folder ← request.get (Option String) "snapshot" then
    let ({ env, options, initializers }, regions) ← Snapshot.read folder
    runInitializers env initializers options
    quiet
    return .ok { env, options, regions }
  let text ← request.text
  let (header, _, messages) ← parseHeader text
  let settings ← request.get (Array (String × String)) "options"
  let options : Options := settings.foldl (fun all (key, value) => all.set key.toName value) {}
  let (env, messages) ← processHeader header {} messages (Parser.mkInputContext text "Proof.lean")
    (trustLevel := 1024) (leakEnv := leakEnv) (mainModule := moduleName)
  if let some error := messages.toList.find? (·.severity == .error) then return .error (← error.data.toString)
  -- Without the whole of `Init`, a submission could define what the kernel computes natively.
  unless env.header.moduleNames.contains `Init do return .error "a problem may not use `prelude`"
  quiet
  let options := (← Language.Lean.reparseOptions options).setBool `Elab.async true |>.setBool `warningAsError false
  return .ok { env, options, regions := env.header.regions }

/-- Imports every constant with its value, and runs nothing. -/
unsafe def importForKernel (request : Packet) : IO Kernel.Environment := do
  let (header, _, _) ← parseHeader (← request.text)
  -- Under `module` the elaborator sees imported theorems as axioms, so its snapshot will not do.
  if let (some folder, false) := (← request.get (Option String) "snapshot", header.isModule) then
    return (← Snapshot.read folder).1.env.toKernelEnv
  return (← importModules header.imports {} (leakEnv := true)).toKernelEnv

end Proofgate
