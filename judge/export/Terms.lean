import Lean

/-! What a constant depends on. -/
namespace Proofgate
open Lean

private unsafe def visit (term : Expr) : StateM (PtrSet Expr × NameHashSet) Unit := do
  let note (names : List Name) : StateM (PtrSet Expr × NameHashSet) Unit :=
    modify fun (seen, found) => (seen, names.foldl (·.insert ·) found)
  if (← get).1.contains term then return
  modify fun (seen, found) => (seen.insert term, found)
  match term with
  | .const name _ => note [name]
  | .app function argument => visit function; visit argument
  | .lam _ type body _ | .forallE _ type body _ => visit type; visit body
  | .letE _ type value body _ => visit type; visit value; visit body
  | .mdata _ inner => visit inner
  | .proj structureName _ inner => note [structureName]; visit inner
  | .lit (.natVal _) => note [``Nat]
  | .lit (.strVal _) => note [``String.ofList, ``Char.ofNat, ``List]
  | .bvar _ | .fvar _ | .mvar _ | .sort _ => pure ()

/-- Unlike Lean's own walk, this counts the structure of a projection and what literals unfold to. -/
def constantsIn (terms : Array Expr) : Array Name :=
  (unsafe (terms.forM visit |>.run (mkPtrSet, {})).2.2 : NameHashSet).toArray

/-- The constant that stands for a whole inductive block, with its constructors and recursors. -/
partial def blockLeader (constants : ConstMap) (name : Name) : Name :=
  match constants.find? name with
  | some (.inductInfo info) => info.all.headD name
  | some (.ctorInfo info) => blockLeader constants info.induct
  | some (.recInfo info) => info.all.headD name
  | _ => name

def inductiveBlock (constants : ConstMap) (leader : InductiveVal) : List InductiveType :=
  leader.all.filterMap fun name => do
    let .inductInfo info ← constants.find? name | none
    let ctors := info.ctors.filterMap fun name => (constants.find? name).map ({ name, type := ·.type })
    return { name, type := info.type, ctors }

/-- The terms that make up a constant; for an inductive type, those of its whole block. -/
def termsOf (constants : ConstMap) : ConstantInfo → Array Expr
  | .defnInfo { type, value, .. } | .thmInfo { type, value, .. } | .opaqueInfo { type, value, .. } =>
    #[type, value]
  | .inductInfo info =>
    (inductiveBlock constants info).flatMap (fun type => type.type :: type.ctors.map (·.type)) |>.toArray
  | info => #[info.type]

def termsOfDeclaration (declaration : Declaration) : Array Expr :=
  Id.run (declaration.foldExprM (fun all term => pure (all.push term)) #[])

def isImported (constants : ConstMap) (name : Name) : Bool :=
  !constants.map₂.contains name && constants.contains name

/-- The constants that are not imported, in a fixed order. -/
def localConstants (constants : ConstMap) : Array ConstantInfo :=
  constants.map₂.foldl (fun all _ info => all.push info) #[] |>.qsort (·.name.quickLt ·.name)

/-- The universe parameters in the order in which the type uses them, which no `universe` line can change. -/
def levelsInUse (constant : ConstantVal) : List Name :=
  ((collectLevelParams {} constant.type).params.toList ++ constant.levelParams).eraseDups

/-- A `sorry` as Lean elaborates it: applied to its position, and to nothing else. -/
def isPlacedSorry (term : Expr) : Bool := term.isAppOfArity ``sorryAx 3 && (Meta.isLabeledSorry? term).isSome

end Proofgate
