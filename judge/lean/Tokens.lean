import Lean

/-! Lists what a syntax tree holds. Which of it is allowed is decided in TypeScript. -/
namespace Proofgate.Tokens
open Lean

/-- For each role and text, the byte ranges of its first few uses. -/
abbrev Uses := Std.HashMap (String × String) (Array (Nat × Nat))

/-- Reads the byte ranges that a contributor wrote. -/
abbrev M := ReaderT (Array (Nat × Nat)) (StateM Uses)

private def rangeOf (node : Syntax) : Option (Nat × Nat) :=
  return ((← node.getPos?).byteIdx, (← node.getTailPos?).byteIdx)

private def record (role text : String) (range : Nat × Nat) : M Unit :=
  modify fun uses => uses.alter (role, text) fun ranges =>
    let ranges := ranges.getD #[]
    some (if ranges.size ≥ 20 || ranges.contains range then ranges else ranges.push range)

private def note (role text : String) (token : Syntax) : M Unit := do
  let some (start, stop) := rangeOf token | return
  for (first, last) in ← read do
    if first ≤ start && stop ≤ last then record role text (start, stop)
    else if start < last && first < stop then record "straddle" "" (start, stop)

/-- Without `«»`, except where a component holds a dot and would read as two. -/
private def plain (name : Name) : String :=
  ".".intercalate <| name.eraseMacroScopes.components.map fun part =>
    let text := part.toString (escape := false)
    if text.contains '.' then s!"«{text}»" else text

/-- The position of the child that ends a name whose start Lean works out from a type. -/
private def fieldPosition (kind : Name) : Option Nat :=
  if kind == ``Parser.Term.proj || kind == ``Parser.Term.pipeProj then some 2
  else if kind == ``Parser.Term.dotIdent then some 1 else none

private def firstToken (node : Syntax) : Syntax :=
  (node.find? fun inner => inner.isAtom || inner.isIdent).getD .missing

private def spelling : Syntax → String
  | .atom _ text => text
  | token => plain token.getId

private def isText (kind : Name) : Bool :=
  [strLitKind, charLitKind, interpolatedStrLitKind, ``Parser.Command.docComment, ``Parser.Command.moduleDoc].contains kind

private partial def walk (node : Syntax) : M Unit := do
  match node with
  | .missing => pure ()
  | .atom _ text => note "keyword" text node
  | .ident _ _ name _ => note "name" (plain name) node
  | .node _ kind children =>
    if isText kind then return ← note "text" "" node
    if let some name := node.isNameLit? then return ← note "name" (plain name) node
    if kind == ``Parser.Term.attrInstance then note "attribute" (spelling (firstToken node[1])) (firstToken node[1])
    if node[0].isToken "set_option" then note "option" (spelling node[1]) node[1]
    -- Shows that the brackets around an answer still pair with each other.
    if let (some (_, start), some (stop, _)) := (children.pop.pop.back?.bind rangeOf, children.back?.bind rangeOf) then
      if children.back!.isToken ")" && (← read).any (fun (first, last) => start ≤ first && last ≤ stop) then
        record "brackets" "" (start, stop)
    for child in children, position in [0:children.size] do
      if child.isIdent && fieldPosition kind == some position then note "name" s!".{spelling child}" child
      else walk child

private partial def commands (node : Syntax) : M Unit := do
  if node.isOfKind ``Parser.Command.in then commands node[0]; commands node[2]
  else if node.isOfKind ``Parser.Command.mutual then node[1].getArgs.forM commands
  else note "command" (plain node.getKind) (firstToken node)

def describe (command : Syntax) (slots : Array (Nat × Nat)) : Json :=
  let (_, uses) := (do commands command; walk command : M Unit).run slots |>.run {}
  toJson (uses.toArray.map fun ((role, text), ranges) =>
    Json.mkObj [("role", role), ("text", text), ("ranges", toJson ranges)])

end Proofgate.Tokens
