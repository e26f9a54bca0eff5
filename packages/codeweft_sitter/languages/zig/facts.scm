; The grammar is flat: each step of `a.b().c` follows its object, and `?*T` is three siblings.

; Containers and functions

((VarDecl (IDENTIFIER) @name (ErrorUnionExpr (SuffixExpr . (ContainerDecl (ContainerDeclType . "enum")) @body .)) .)
  @scope.enum (#set! recursive))
((VarDecl (IDENTIFIER) @name (ErrorUnionExpr (SuffixExpr . (ContainerDecl (ContainerDeclType) "{" @body) .)) .)
  @scope.class (#set! recursive))
((VarDecl (IDENTIFIER) @name (ErrorUnionExpr (SuffixExpr . (ErrorSetDecl) @body .)) .) @scope.enum (#set! recursive))
(VarDecl (ErrorUnionExpr (SuffixExpr . (ContainerDecl) @scope.none .)) .)
(ContainerDecl) @scope.class

((Decl (FnProto function: (_) @name (ErrorUnionExpr (SuffixExpr (BuildinTypeExpr) @_returns)) .) (Block) @body)
  @scope.function (#eq? @_returns "type") (#set! recursive))
((Decl (FnProto function: (_) @name (_) @returns .) (Block)? @body) @scope.function (#set! recursive))
((TestDecl (STRINGLITERALSINGLE) @name (Block) @body) @scope.function (#set! unbound))
((TestDecl . "test" @name (Block) @body) @scope.function (#set! unbound))
(FnProto !function) @scope.block
[(Block) (IfStatement) (IfExpr) (ForStatement) (ForExpr) (WhileStatement) (WhileExpr) (SwitchProng)] @scope.block
(BinaryExpr operator: (BitwiseOp (Payload))) @scope.block

("pub" . (Decl [(VarDecl (IDENTIFIER) @mark.public) (FnProto function: (_) @mark.public)]))
(Decl "export" (FnProto function: (_) @mark.public))
(ContainerField) @mark.public
(source_file (ContainerField field_member: (_) @mark.field))
(ContainerDecl (Decl (VarDecl (IDENTIFIER) @mark.variable)))
(TestDecl) @mark.test
((source_file (Decl (FnProto function: (_) @mark.entry))) (#eq? @mark.entry "main"))

; Imports. A constant that only repeats a name from elsewhere is one too.

((SuffixExpr (BUILTINIDENTIFIER) @_by . (FnCallArguments (ErrorUnionExpr (SuffixExpr (STRINGLITERALSINGLE) @specifier))) @form.module)
  (#eq? @_by "@import"))
((Decl "usingnamespace" (ErrorUnionExpr (SuffixExpr (_) @import.open .))) (#set! needs "usingnamespace"))
((VarDecl (IDENTIFIER) @bind.variable (ErrorUnionExpr (SuffixExpr . (BUILTINIDENTIFIER) @_by)) @value .)
  (#any-of? @_by "@import" "@This" "@cImport") (#set! imported) (#set! hoisted) (#set! recursive))
((Decl (VarDecl "const" (IDENTIFIER) @bind.variable . (ErrorUnionExpr (SuffixExpr (FieldOrFnCall field_access: (_) @_last) .)) @value .))
  (#eq? @bind.variable @_last) (#set! imported) (#set! hoisted) (#set! recursive))

; Fields, parameters and variables

((Decl (VarDecl (IDENTIFIER) @bind.generic (ErrorUnionExpr) @_value))
  (#match? @bind.generic "^__") (#eq? @_value "type") (#set! needs "const __"))
((Decl (VarDecl (IDENTIFIER) @bind.variable ":" (_) @type . "=" (_) @value .)) @statement (#set! hoisted) (#set! recursive))
((Decl (VarDecl (IDENTIFIER) @bind.variable (_)? @value .)) @statement (#set! hoisted) (#set! recursive))
(Statement (VarDecl (IDENTIFIER) @bind.variable ":" (_) @type . "=" (_) @value .))
(Statement (VarDecl (IDENTIFIER) @bind.variable (_) @value .))

(ContainerField field_member: (_) @bind.variable (_) @type . "=" (_) @value .) @statement
(ContainerField field_member: (_) @bind.variable (_) @type .) @statement
(ContainerDecl (ContainerDeclType ["enum" "union"])
  (ContainerField . (ErrorUnionExpr (SuffixExpr . (IDENTIFIER) @bind.variable .)) !field_member) @statement)
(ErrorSetDecl (IDENTIFIER) @bind.variable @statement)

(ParamDecl parameter: (_) @bind.parameter (ParamType) @type)
((ParamDecl . (ParamType) @type) @bind.parameter (#set! unnamed))
(_ (_) @value . (PtrPayload variable: (_) @bind.variable))
((ForPrefix (ForArgumentsList . (ForItem . (_) @value .)) (PtrListPayload . (_) @bind.variable)) (#set! via "__index"))
(SwitchExpr . (_) @value (SwitchProng (SwitchCase . (SwitchItem) .) (PtrIndexPayload . (_) @bind.variable) @within))
[(PtrListPayload (_) @bind.variable) (PtrIndexPayload (_) @bind.variable) (Payload (_) @bind.variable)]

; Types

((_ [(PrefixTypeOp (SliceTypeStart)) (ArrayTypeStart)] . (ErrorUnionExpr (SuffixExpr) @type .) @form.library) (#set! name "Slice"))
((_ [(PrefixTypeOp (SliceTypeStart)) (ArrayTypeStart)] . (PrefixTypeOp) . (ErrorUnionExpr (SuffixExpr) @type .) @form.library)
  (#set! name "Slice"))
((ContainerDecl (_ (_ (ErrorUnionExpr (SuffixExpr (BUILTINIDENTIFIER) @_by . (FnCallArguments) @form.self)))))
  (#eq? @_by "@This") (#set! type))
((source_file (_ (_ (ErrorUnionExpr (SuffixExpr (BUILTINIDENTIFIER) @_by . (FnCallArguments) @form.exports)))))
  (#eq? @_by "@This"))
((SuffixExpr (BUILTINIDENTIFIER) @_by . (FnCallArguments) @form.self) (#eq? @_by "@This") (#set! type))
((SuffixExpr (BUILTINIDENTIFIER) @_by . (FnCallArguments (_) @type . "," . (_)) @form.cast) (#eq? @_by "@as"))

; Expressions

((SuffixExpr (_) @_of . (FieldOrFnCall function_call: (_) @_name (FnCallArguments . (_) @type .)) @form.cast .)
  (#eq? @_name "create") (#match? @_of "(?i)alloc|gpa|arena") (#set! needs ".create("))
(SuffixExpr (_) @object . (FieldOrFnCall function_call: (_) @name @form.member))
(FieldOrFnCall function_call: (_) @callee (FnCallArguments) @arguments) @form.call
(SuffixExpr (_) @object . (FieldOrFnCall field_access: (_) @name) @form.member)
(SuffixExpr (BUILTINIDENTIFIER) . (FnCallArguments) @form.opaque)
(SuffixExpr (_) @callee . (FnCallArguments) @arguments @form.call)
((SuffixExpr (_) @value . (SuffixOp) @form.same) (#match? @form.same "^[.]|^\\[[^\\[]*[.][.]"))
(SuffixExpr (_) @object . (SuffixOp) @arguments @form.index)
(SuffixExpr "error" field_constant: (_) @form.opaque)
(SuffixExpr field_constant: (_) @name @form.member)
(_ (ErrorUnionExpr) @callee . (InitList) @form.new)
[(SuffixExpr (_) @value .) (ErrorUnionExpr (SuffixExpr) @value . ) (ErrorUnionExpr (ErrorUnionExpr) @value .)
 (ParamType (_) @value .) (GroupedExpr (_) @value .)] @form.same
((UnaryExpr operator: (_) @_operator (_) @value .) @form.same (#any-of? @_operator "try" "&"))
; Compiling a pattern that names `BinaryExpr` and its operands never ends, hence the wildcards.
(_ left: (_) @value operator: (BitwiseOp ["orelse" "catch"])) @form.same

; Sites and notes

(SuffixExpr variable_type_function: (_) @site.use)
(TestDecl (IDENTIFIER) @site.use)
(AssignExpr "return" (_) @note.return .)
(AssignExpr . (ErrorUnionExpr) @note.write . (AssignOp))
(AssignExpr . (_) @value . (AssignOp) . (_) @note.expected .)
(SwitchExpr . (_) @value (SwitchProng (SwitchCase (SwitchItem (_) @note.expected))))
(_ left: (_) @value operator: (CompareOp) right: (_) @note.expected)
[(line_comment) (doc_comment) (container_doc_comment)] @note.comment
