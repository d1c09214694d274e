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

/-- Writes a run of pieces, each of which may point into the modules and into those before it. -/
private structure Writer where
  folder : System.FilePath
  key : Name
  run : String
  modules : Array CompactedRegion
  pieces : Array CompactedRegion := #[]

private abbrev M := StateRefT Writer IO

/-- Writes `value` as the next piece and returns the mapped copy, or `value` itself if it is under `minBytes`. -/
private unsafe def piece {α : Type} (value : α) (minBytes : UInt64 := 0) : M α := do
  let { folder, key, run, modules, pieces } ← get
  let name := s!"{run}-{pieces.size}.piece"
  saveSnapshot (folder / name) (key.str name) value (modules ++ pieces) (closures := false)
  if (← (folder / name).metadata).byteSize < minBytes then
    IO.FS.removeFile (folder / name)
    return value
  let (copy, region) ← readSnapshot α (folder / name) (modules ++ pieces)
  modify ({ · with pieces := pieces.push region })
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

private def itemsEach := 32768

private unsafe def copyInSlices {α : Type} (items : Array α) : M (Array α) := do
  let mut copies := Array.mkEmpty items.size
  for index in [0:(items.size + itemsEach - 1) / itemsEach] do
    copies := copies ++ (← piece (items.extract (index * itemsEach) ((index + 1) * itemsEach)))
  return copies

/-- A second thread writes half of the buckets. -/
private unsafe def moveTable {β : Type} (table : Std.HashMap Name β) : M Unit := do
  let buckets := table.inner.inner.buckets
  let (lower, upper) := (buckets.extract 0 (buckets.size / 2), buckets.extract (buckets.size / 2) buckets.size)
  let writer ← get
  let helper : Writer := { writer with run := s!"{writer.run}-{writer.pieces.size}", pieces := #[] }
  let copying ← IO.asTask ((copyInSlices upper).run helper) .dedicated
  let lower ← copyInSlices lower
  let (upper, helper) ← IO.ofExcept (← IO.wait copying)
  modify fun writer => { writer with pieces := writer.pieces ++ helper.pieces }
  swap table buckets (← piece (lower ++ upper))

private unsafe def moveExtensions (env : Environment) : M Unit := do
  for extension in ← persistentEnvExtensionsRef.get do
    let holder := extension.toEnvExtension.getState env (asyncMode := .local)
    if holder.importedEntries.foldl (· + ·.size) 0 < 2000 then continue
    -- A state with a closure is refused and stays where it is: a closure can hold the whole environment.
    try swap holder holder.state (← piece holder.state (minBytes := 250000)) catch _ => pure ()

/--
Lean's writer needs four times the memory of what it is given. So the large parts go first, a little at a time,
and give way to their mapped copies.
-/
unsafe def write (content : Content) (folder : System.FilePath) (key : Name) : IO Unit := do
  let { env, .. } := content
  let modules := env.header.regions
  let moveLargeParts : M Unit := do
    moveTable env.toKernelEnv.constants.map₁
    moveTable (moduleIndices env.toKernelEnv)
    moveExtensions env
  let (_, { pieces, .. }) ← moveLargeParts.run { folder, key, run := "part", modules }
  saveSnapshot (folder / wholeName) key content (modules ++ pieces) (closures := true)
  -- Its address is a hash, and it cannot be read if that happens to be a library's.
  discard (readSnapshot Content (folder / wholeName) (modules ++ pieces))
  IO.FS.writeFile (folder / "modules.txt") (listModules (regionPaths modules))
  let names := (regionPaths pieces).toList.filterMap (System.FilePath.fileName ⟨·⟩)
  IO.FS.writeFile (folder / "pieces.txt") ("\n".intercalate names)

end Proofgate.Snapshot
