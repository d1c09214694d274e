import Lean

/-! Every call whose name or shape differs between Lean releases. -/
namespace Proofgate
open Lean Elab Command

/-- Keeps the first command that this Lean can elaborate. -/
syntax "#first " sepBy1(command, "#or") : command

elab_rules : command
  | `(#first $[$choices]#or*) => do
    for choice in choices.pop do
      let before ← get
      withScope (fun scope => { scope with opts := scope.opts.setBool `Elab.async false }) do
        try elabCommand choice catch error => logException error
      unless (← get).messages.hasErrors do return
      set before
    elabCommand choices.back!

#first
/-- Type-checks a declaration with no limit of the kernel's own: the supervisor sets the limits. -/
def addChecked (env : Kernel.Environment) (declaration : Declaration) :
    Except Kernel.Exception Kernel.Environment :=
  env.addDeclCore 0 0 declaration none
#or
def addChecked (env : Kernel.Environment) (declaration : Declaration) :
    Except Kernel.Exception Kernel.Environment :=
  env.addDeclCore 0 declaration none

def loadNativeCode (dynlibs : Array String) (plugins : Array (String × Option String)) : IO Unit := do
  for path in dynlibs do Lean.loadDynlib path
  withImporting do
    for (path, _entry) in plugins do
      (by first | exact Lean.loadPlugin path _entry | exact Lean.loadPlugin path)

/-- Writes a module that other Lean tools can import. In later releases `saveModuleData` leaves out the index of names. -/
def writeConstants (path : System.FilePath) (name : Name) (imports : Array Import)
    (constants : Array ConstantInfo) : IO Unit :=
  saveModuleDataParts name #[(path,
    { isModule := false, imports, constants, constNames := constants.map (·.name),
      extraConstNames := #[], entries := #[] })]

#first
/-- The position, in the header's modules, of the one that declares an imported constant. -/
def moduleIndexOf (env : Kernel.Environment) (name : Name) : Option ModuleIdx := env.const2ModIdx[name]?
#or
def moduleIndexOf (env : Kernel.Environment) (name : Name) : Option ModuleIdx := env.getModuleIdxFor? name

#first
/-- Writes any value that holds no closure, in a form that `readModuleData` maps back. -/
unsafe def saveValue {α : Type} (path : System.FilePath) (key : Name) (value : α) : IO Unit :=
  discard (CompactedRegion.save path key value #[] none)
#or
-- Only where `saveModuleData` is the bare writer. Later ones may read the fields of what they are given.
unsafe def saveValue {α : Type} (path : System.FilePath) (key : Name) (value : α) : IO Unit :=
  saveModuleData path key (unsafeCast value)

#first
/-- `compiled` gives the files of modules that are on no search path. -/
def withCompiled (compiled : NameMap (Array System.FilePath × Array System.FilePath)) : NameMap ImportArtifacts :=
  compiled.foldl (fun all name (data, code) => all.insert name (.ofArrays #[data, code])) {}
#or
def withCompiled (compiled : NameMap (Array System.FilePath × Array System.FilePath)) : NameMap ImportArtifacts :=
  compiled.foldl (init := {}) fun all name (data, code) =>
    all.insert name (.ofArray (data.take 1 ++ code ++ data.drop 1))

/-!
Snapshots only save time. Where Lean has none, saving fails and the caller imports as usual. Their parts
came in different releases, so they stand or fall together: what can be saved can be read back.
-/
#first
mutual
unsafe def hasSnapshots : Bool := true
/-- The files behind `regions`. A run of files from one module may point into each other. -/
unsafe def regionPaths (regions : Array CompactedRegion) : Array String :=
  regions.map (·.filePath.toString)
unsafe def saveSnapshot {α : Type} (path : System.FilePath) (key : Name) (data : α)
    (below : Array CompactedRegion) (leak := false) : IO Unit := do
  let writer ← CompactedRegion.save path key data below none (allowClosures := true)
  if leak then Runtime.forget writer
unsafe def readSnapshot (α : Type) (path : System.FilePath) (below : Array CompactedRegion) :
    IO (α × CompactedRegion) :=
  CompactedRegion.read path below
unsafe def modulesWithInitializers (env : Environment) : Array Nat := getRegularInitAttrModIdxs env
unsafe def runInitializers (env : Environment) (modules : Array Nat) (options : Options) : IO Unit :=
  withImporting (runInitAttrsForModules env modules options)
end
#or
mutual
unsafe def hasSnapshots : Bool := false
unsafe def regionPaths (_ : Array CompactedRegion) : Array String := #[]
unsafe def saveSnapshot {α : Type} (_ : System.FilePath) (_ : Name) (_ : α) (_ : Array CompactedRegion) (_ := false) : IO Unit :=
  throw (.userError "this Lean has no snapshots")
unsafe def readSnapshot (α : Type) (_ : System.FilePath) (_ : Array CompactedRegion) :
    IO (α × CompactedRegion) :=
  throw (.userError "this Lean has no snapshots")
unsafe def modulesWithInitializers (_ : Environment) : Array Nat := #[]
unsafe def runInitializers (_ : Environment) (_ : Array Nat) (_ : Options) : IO Unit :=
  throw (.userError "this Lean has no snapshots")
end

end Proofgate
