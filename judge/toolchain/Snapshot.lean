import Compat

/-! Loaded imports as a file that maps back into memory. It points into the libraries' files, which `modules.txt` lists. -/
namespace Proofgate.Snapshot
open Lean

structure Content where
  env : Environment
  options : Options
  initializers : Array Nat

private def fileName := "imports.snapshot"

/-- The parts of one module point into each other. A blank line ends such a group. -/
private def listModules (paths : Array String) : String := Id.run do
  let mut listing := ""
  let mut previous := ""
  for path in paths do
    let stem := if path.endsWith ".olean" then path else (System.FilePath.mk path).withExtension "" |>.toString
    let family := if path.endsWith ".ir" then path else stem
    let gap := if listing.isEmpty then "" else if family == previous then "\n" else "\n\n"
    listing := listing ++ gap ++ path
    previous := family
  return listing

/-- Returns the mapped files too, so that later snapshots can point into them. -/
unsafe def read (folder : System.FilePath) : IO (Content × Array CompactedRegion) := do
  let mut regions := #[]
  let mut parts := #[]
  for path in (← IO.FS.lines (folder / "modules.txt")).push "" do
    if path.isEmpty then (regions, parts) := (regions ++ parts, #[])
    else parts := parts.push (← readSnapshot ModuleData path parts).2
  let (content, region) ← readSnapshot Content (folder / fileName) regions
  return (content, regions.push region)

unsafe def write (env : Environment) (options : Options) (folder : System.FilePath) (key : Name) : IO Unit := do
  let modules := env.header.regions
  -- The process ends next, and freeing the writer's tables takes a third as long as filling them.
  saveSnapshot (folder / fileName) key ({ env, options, initializers := modulesWithInitializers env } : Content) modules true
  -- Its address is a hash, and it cannot be read if that happens to be a library's.
  discard (readSnapshot Content (folder / fileName) modules)
  IO.FS.writeFile (folder / "modules.txt") (listModules (regionPaths modules))

end Proofgate.Snapshot
