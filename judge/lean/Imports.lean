import Compat
import Protocol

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

private structure Snapshot where
  env : Environment
  options : Options
  initializers : Array Nat

def parseHeader (text : String) : IO (HeaderSyntax × Parser.ModuleParserState × MessageLog) :=
  Parser.parseHeader (Parser.mkInputContext text "Proof.lean")

/-- Maps the files that a snapshot points into. The parts of one module point into each other. -/
private unsafe def mapModules (folder : System.FilePath) : IO (Array CompactedRegion) := do
  let mut regions := #[]
  for group in (← IO.FS.readFile (folder / "modules.txt")).splitOn "\n\n" do
    let mut parts := #[]
    for path in group.splitOn "\n" do
      parts := parts.push (← readSnapshot ModuleData path parts).2
    regions := regions ++ parts
  return regions

private unsafe def readImports (folder : System.FilePath) (modules : Array CompactedRegion) :
    IO (Imports × Array Nat) := do
  let (snapshot, region) ← readSnapshot Snapshot (folder / "imports.snapshot") modules
  return ({ env := snapshot.env, options := snapshot.options, regions := modules.push region }, snapshot.initializers)

/-- Saves fresh imports, and returns the saved copy, which later snapshots can point into. -/
unsafe def Imports.save (imports : Imports) (folder : System.FilePath) (key : Name) : IO Imports := do
  let snapshot : Snapshot := { imports with initializers := modulesWithInitializers imports.env }
  saveSnapshot (folder / "imports.snapshot") key snapshot imports.regions
  let mut listing := ""
  let mut previous := ""
  for path in regionPaths imports.regions do
    let stem := if path.endsWith ".olean" then path else (System.FilePath.mk path).withExtension "" |>.toString
    let family := if path.endsWith ".ir" then path else stem
    let gap := if listing.isEmpty then "" else if family == previous then "\n" else "\n\n"
    listing := listing ++ gap ++ path
    previous := family
  IO.FS.writeFile (folder / "modules.txt") listing
  return (← readImports folder imports.regions).1

/-- Imports for elaboration, which runs the libraries' initialisers. `Except` holds Lean's complaint. -/
unsafe def importForElaboration (request : Packet) : IO (Except String Imports) := do
  -- Linters cannot change a verdict, and are a large share of the time on long proofs.
  let quiet := Command.lintersRef.set #[]
  enableInitializersExecution
  loadNativeCode (← request.get _ "dynlibs") (← request.get _ "plugins")
  enableInitializersExecution
  if let some folder ← request.get (Option String) "snapshot" then
    let (imports, initializers) ← readImports folder (← mapModules folder)
    runInitializers imports.env initializers imports.options
    quiet
    return .ok imports
  let text ← request.text
  let (header, _, messages) ← parseHeader text
  let settings ← request.get (Array (String × String)) "options"
  let options : Options := settings.foldl (fun all (key, value) => all.set key.toName value) {}
  let (env, messages) ← processHeader header {} messages (Parser.mkInputContext text "Proof.lean")
    (trustLevel := 1024) (leakEnv := true) (mainModule := moduleName)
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
    return (← readImports folder (← mapModules folder)).1.env.toKernelEnv
  return (← importModules header.imports {} (leakEnv := true)).toKernelEnv

end Proofgate
