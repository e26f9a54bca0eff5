; To the grammar every form is a call, so each is told by its name.

; Modules

((call target: (identifier) @_form (arguments . (alias) @name) (do_block) @body) @scope.namespace
  (#any-of? @_form "defmodule" "defprotocol") (#set! module))
((call target: (identifier) @_form (arguments . (alias) @name) (do_block) @body) @scope.class
  (#eq? @_form "defimpl") (#set! module) (#set! unbound))

((call target: (identifier) @_form (arguments . (_) @import.path (keywords (pair key: (_) @_key value: (alias) @alias))))
  (#any-of? @_form "alias" "require") (#match? @_key "^as:"))
((call target: (identifier) @_form (arguments . [(alias) (dot right: (alias))] @import.path)) (#eq? @_form "alias"))
((call target: (identifier) @_form (arguments . (dot right: (tuple (alias) @import.path)))) (#eq? @_form "alias"))
(dot left: (_) @value right: (tuple) @note.prefix)
((call target: (identifier) @_form (arguments . (_) (keywords (pair key: (_) @_key value: (list (keywords (pair key: (_) @import.path)))))))
  (#eq? @_form "import") (#match? @_key "^only:"))
((call target: (identifier) @_form (arguments . (_) (keywords (pair key: (_) @_key value: (list (keywords (pair key: (_) @form.path)))))))
  (#eq? @_form "import") (#match? @_key "^only:"))
((call target: (identifier) @_form (arguments . (_) @value (keywords (pair value: (list) @note.prefix)))) (#eq? @_form "import"))
((call target: (identifier) @_form (arguments . [(alias) (dot)] @import.open) @_all)
  (#eq? @_form "import") (#not-match? @_all "only:\\s*\\["))

; Functions. The clauses of one name and arity are one function.

((call target: (identifier) @_form (arguments . [
    (identifier) @name (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")]
  (keywords)? @body) (do_block)? @body) @scope.function
  (#match? @_form "^def(p|macrop?|guardp?|delegate)?$") (#set! clause) (#set! recursive))
((call target: (identifier) @_form (arguments . [
    (call (arguments (binary_operator operator: "\\\\" right: (_) @default) @bind.parameter))
    (binary_operator left: (call (arguments (binary_operator operator: "\\\\" right: (_) @default) @bind.parameter)) operator: "when")]))
  (#match? @_form "^def(p|macrop?|guardp?|delegate)?$") (#set! unnamed) (#set! needs "\\\\"))
((call target: (identifier) @_form (arguments . [
    (call (arguments (_) @bind.parameter)) (binary_operator left: (call (arguments (_) @bind.parameter)) operator: "when")]))
  (#match? @_form "^def(p|macrop?|guardp?|delegate)?$") (#set! unnamed))
((call target: (identifier) @_form) @mark.local (#any-of? @_form "defp" "defmacrop" "defguardp"))
((call target: (identifier) @_form) @mark.private (#any-of? @_form "defp" "defmacrop" "defguardp"))
((call target: (identifier) @_form (arguments . (string . (quoted_content) @name)) (do_block) @body) @scope.function
  (#any-of? @_form "test" "property") (#set! unbound))
((call target: (identifier) @_form (arguments . (string . (quoted_content) @mark.test))) (#any-of? @_form "test" "property"))

; Calls to a protocol dispatch to each implementation, and `defdelegate` calls its namesake.

((call target: (identifier) @_form (arguments . (alias) @object) (do_block (call target: (identifier) @_def @form.member (arguments . [
    (call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name) operator: "when")]))))
  (#eq? @_form "defimpl") (#eq? @_def "def"))
((call target: (identifier) @_form (do_block (call target: (identifier) @target) @note.stored))
  (#eq? @_form "defimpl") (#eq? @target "def"))
((call target: (identifier) @site.none) (#eq? @site.none "def") (#set! needs "defimpl"))
((call target: (identifier) @_form (arguments . (call target: (identifier) @name) (keywords . (pair value: (alias) @object) @form.member .)))
  (#eq? @_form "defdelegate"))
((call target: (identifier) @_form (arguments . (call (arguments)? @arguments) (keywords . (pair value: (alias)) @callee .) @form.call))
  (#eq? @_form "defdelegate") (#set! needs "defdelegate"))

; Attributes

((unary_operator operator: "@" operand: (call target: (identifier) @_name)) @note.ignored
  (#any-of? @_name "spec" "type" "typep" "opaque" "callback" "macrocallback"))
((unary_operator operator: "@" operand: (call target: (identifier) @bind.variable (arguments))) @statement
  (#not-match? @bind.variable "^((module|type|short)?doc|impl|behaviour|derive|compile|deprecated|dialyzer|enforce_keys|(module|describe)?tag|(before|after)_compile|optional_callbacks|external_resource)$"))
(unary_operator operator: "@" operand: (call target: (identifier) @mark.local))
((unary_operator operator: "@" operand: (identifier) @site.use) (#set! wants "value"))
((call (arguments . (alias) @name) (do_block (unary_operator operand: (call target: (identifier) @_name (arguments [
    (string . (quoted_content) @note.doc) (sigil (quoted_content) @note.doc)]))))) (#eq? @_name "moduledoc"))
(((unary_operator operand: (call target: (identifier) @_name (arguments [(string . (quoted_content) @note.doc) (sigil (quoted_content) @note.doc)])))
  . (unary_operator)? . (unary_operator)? . (call (arguments . [
    (identifier) @name (call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name))])))
  (#eq? @_name "doc") (#set! needs "@doc"))

; Calls. A pipe gives one more argument, and a bare name is otherwise a variable.

((call target: (identifier) @_form (arguments . [(call) @form.opaque (binary_operator left: (call) @form.opaque operator: "when")]))
  (#match? @_form "^def(p|macrop?|guardp?|delegate)?$"))
(unary_operator operator: "@" operand: (call) @form.opaque)
((call target: (identifier) @_form) @form.opaque
  (#match? @_form "^(def(p|macrop?|guardp?|delegate|module|protocol|impl|struct|exception|overridable)?|alias|import|require|use|case|cond|if|unless|with|for|try|receive|quote|unquote(_splicing)?|super)$"))
(unary_operator operator: "&" operand: (binary_operator left: (call) @form.opaque operator: "/" right: (integer)))
((binary_operator left: (_) @argument operator: "|>" right: (call target: (_) @callee (arguments)? @arguments (do_block)? @trailing) @form.call)
  (#set! wants "function"))
((binary_operator left: (_) @argument operator: "|>" right: (identifier) @callee) @form.call (#set! wants "function"))
(call target: (dot left: [(call) (unary_operator)]) .) @form.opaque
((call target: (dot left: (identifier) @_of) .) @form.opaque (#not-eq? @_of "__MODULE__"))
((call target: (_) @callee (arguments)? @arguments (do_block)? @trailing) @form.call (#set! wants "function"))

((identifier) @form.outer (#eq? @form.outer "__MODULE__") (#set! own))
(dot left: (identifier) @form.opaque)
(call target: (dot left: [(identifier) (call) (unary_operator)] right: (identifier)) @site.none .)
((dot left: (_) @object right: (alias) @name) @form.member (#set! type) (#set! wants "type"))
((dot left: (_) @object right: (identifier) @name) @form.member (#set! wants "function"))
(dot left: (atom) @form.path)
(dot right: (alias) @form.opaque)
((alias) @form.path (#set! rooted) (#set! type) (#set! wants "type"))

; Sites and notes

(dot left: (atom) @site.none)
((unary_operator operator: "&" operand: (binary_operator left: (identifier) @site.use operator: "/" right: (integer))) (#set! wants "function"))
(comment) @note.comment
