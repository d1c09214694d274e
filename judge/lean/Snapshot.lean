import Compat

/-!
Loaded imports as files that map back into memory. `modules.txt` lists the libraries' files, and `pieces.txt`
ours. Each piece may point into all that come before it, and the last one is the whole.
-/
namespace Proofgate.Snapshot
open Lean

structure Content where
  env : Environment
  options : Options
  initializers : Array Nat

private def wholeName := "imports.snapshot"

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
  for group in (← IO.FS.readFile (folder / "modules.txt")).splitOn "\n\n" do
    let mut parts := #[]
    for path in group.splitOn "\n" do
      parts := parts.push (← readSnapshot ModuleData path parts).2
    regions := regions ++ parts
  for name in ← IO.FS.lines (folder / "pieces.txt") do
    regions := regions.push (← readSnapshot NonScalar (folder / name) regions).2
  let (content, region) ← readSnapshot Content (folder / wholeName) regions
  return (content, regions.push region)

private structure Writer where
  folder : System.FilePath
  key : Name
  regions : Array CompactedRegion
  pieces : List String := []

private abbrev M := StateRefT Writer IO

/-- Writes `value` as the next piece and returns the mapped copy, or `value` itself if it is under `minBytes`. -/
private unsafe def piece {α : Type} (value : α) (minBytes : UInt64 := 0) : M α := do
  let writer ← get
  let name := s!"{writer.pieces.length}.piece"
  let path := writer.folder / name
  saveSnapshot path (writer.key.str name) value writer.regions (closures := false)
  if (← path.metadata).byteSize < minBytes then
    IO.FS.removeFile path
    return value
  let (copy, region) ← readSnapshot α path writer.regions
  set { writer with regions := writer.regions.push region, pieces := writer.pieces ++ [name] }
  return copy

/--
If `old` is the second of `holder`'s two fields, writes `new` there. A pure update would not do: closures
from the libraries share `holder`, and would keep `old` in the snapshot.
-/
@[extern c inline "(lean_ctor_num_objs(#1) == 2 && lean_ctor_get(#1, 1) == #2 && (lean_ctor_obj_cptr(#1)[1] = #3, lean_dec(#2), 1))"]
private unsafe opaque overwrite (holder old : @& NonScalar) (new : NonScalar) : Bool

/-- Puts an equal copy in the place of a field's value, which frees the value. -/
private unsafe def swap {α β : Type} (holder : α) (value copy : β) : IO Unit :=
  Runtime.forget (overwrite (unsafeCast holder) (unsafeCast value) (unsafeCast copy))

private def bucketsEach := 65536

private unsafe def moveTable {β : Type} (table : Std.HashMap Name β) : M Unit := do
  let buckets := table.inner.inner.buckets
  let mut copies := Array.mkEmpty buckets.size
  for index in [0:(buckets.size + bucketsEach - 1) / bucketsEach] do
    copies := copies ++ (← piece (buckets.extract (index * bucketsEach) ((index + 1) * bucketsEach)))
  swap table buckets (← piece copies)

private unsafe def moveExtensions (env : Environment) : M Unit := do
  for extension in ← persistentEnvExtensionsRef.get do
    let holder := extension.toEnvExtension.getState env (asyncMode := .local)
    if holder.importedEntries.foldl (· + ·.size) 0 < 2000 then continue
    -- A state with a closure is refused and stays where it is: a closure can hold the whole environment.
    try swap holder holder.state (← piece holder.state (minBytes := 250000)) catch _ => pure ()

/--
Lean's writer needs four times the memory of what it is given. So the large parts go first, one at a time,
and give way to their mapped copies. No other thread may be using `content`.
-/
unsafe def write (content : Content) (folder : System.FilePath) (key : Name) : IO Unit := do
  let { env, .. } := content
  let moveLargeParts : M Unit := do
    moveTable env.toKernelEnv.constants.map₁
    moveTable (moduleIndices env.toKernelEnv)
    moveExtensions env
  let (_, { regions, pieces, .. }) ← moveLargeParts.run { folder, key, regions := env.header.regions }
  saveSnapshot (folder / wholeName) key content regions (closures := true)
  -- Its address is a hash, and it cannot be read if that happens to be a library's.
  discard (readSnapshot Content (folder / wholeName) regions)
  IO.FS.writeFile (folder / "modules.txt") (listModules (regionPaths env.header.regions))
  IO.FS.writeFile (folder / "pieces.txt") ("\n".intercalate pieces)

end Proofgate.Snapshot
