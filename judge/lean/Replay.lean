import Compat
import Terms
import ExportReader

/-! Puts a submission's declarations through the kernel, on top of the trusted statement. -/
namespace Proofgate
open Lean

structure Statement where
  env : Kernel.Environment
  goal : ConstantVal

structure Refusal where
  stage : String
  code : String
  detail : String
  deriving ToJson

abbrev Adder := Kernel.Environment → Declaration → Except Kernel.Exception Kernel.Environment

def addUnchecked : Adder := Kernel.Environment.addDeclWithoutChecking

/-- Names the kind of failure only: printing a hostile term could take for ever. -/
private def refusalOf (declaration : Declaration) (error : Kernel.Exception) : Refusal :=
  let (code, reason) := match error with
    | .deterministicTimeout | .excessiveMemory | .deepRecursion => ("kernel-limit", "it ran out of stack or memory")
    | .unknownConstant _ name => ("kernel-rejected", s!"unknown constant {name}")
    | .alreadyDeclared _ name => ("kernel-rejected", s!"{name} is declared twice")
    | .other message => ("kernel-rejected", message)
    | _ => ("kernel-rejected", "it is not well typed")
  { stage := "replay", code, detail := s!"{declaration.getTopLevelNames.headD .anonymous}: {reason}" }

private def parse (bytes : ByteArray) : Except Refusal (Array Declaration) :=
  (ExportReader.parse bytes).mapError ({ stage := "replay", code := "bad-export", detail := · })

/-- A statement's export is what the problem declares, then the goal as an axiom. -/
def loadStatement (add : Adder) (imports : Kernel.Environment) (bytes : ByteArray) : Except Refusal Statement := do
  let declarations ← parse bytes
  let some (.axiomDecl goal) := declarations.back?
    | throw { stage := "replay", code := "bad-export", detail := "the statement has no goal" }
  let env ← declarations.pop.foldlM (init := imports) fun env declaration =>
    (add env declaration).mapError (refusalOf declaration)
  return { env, goal := goal.toConstantVal }

/-- Returns the environment in which the goal, with the trusted type, is a theorem. -/
def replay (add : Adder) (statement : Statement) (bytes : ByteArray) (mayDeclareTypes : Bool) :
    Except Refusal Kernel.Environment := do
  let { goal, .. } := statement
  let mismatch (detail : String) : Refusal := { stage := "signature", code := "signature-mismatch", detail }
  let declarations ← parse bytes
  let some (.thmDecl proof) := declarations.back? | throw (mismatch s!"{goal.name} is not a theorem")
  let mut env := statement.env
  for declaration in declarations.pop do
    -- A name that exists in the trusted environment means the trusted constant.
    if declaration.getTopLevelNames.any statement.env.constants.contains then continue
    -- Inductive types are where most kernel faults were found, and no tactic needs a new one.
    if declaration matches .inductDecl .. && !mayDeclareTypes then
      throw (refusalOf declaration (.other "a proof body may not declare a type"))
    env ← (add env declaration).mapError (refusalOf declaration)
  unless proof.name == goal.name do throw (mismatch s!"it proves {proof.name}, not {goal.name}")
  unless proof.levelParams.length == goal.levelParams.length do throw (mismatch "its universe parameters differ")
  let inGoalLevels (term : Expr) :=
    if proof.levelParams == goal.levelParams then term
    else term.instantiateLevelParams proof.levelParams (goal.levelParams.map .param)
  -- The submitted type only words the refusal. The kernel is given ours.
  let claim := Declaration.thmDecl { goal with value := inGoalLevels proof.value }
  (add env claim).mapError fun error =>
    let refusal := refusalOf claim error
    if refusal.code == "kernel-limit" || inGoalLevels proof.type == goal.type then refusal
    else mismatch "its type is not the problem's"

end Proofgate
