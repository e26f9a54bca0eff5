; The grammar knows only lists, so each form is told by its first symbol.

; The namespace and what it requires

((list_lit . (sym_lit) @_form . (sym_lit name: (_) @note.package)) (#eq? @_form "ns"))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @site.none)) (#eq? @_form "ns"))
((vec_lit . (sym_lit name: (_) @import.all) (kwd_lit) @_key . (kwd_lit) @_all) (#eq? @_key ":refer") (#eq? @_all ":all"))
((vec_lit . (sym_lit name: (_) @specifier) (kwd_lit) @_key . (sym_lit name: (_) @import.whole @alias))
  (#any-of? @_key ":as" ":as-alias") (#match? @specifier "[.]"))
((list_lit . (kwd_lit) @_clause (vec_lit . (sym_lit name: (_) @specifier) (kwd_lit) @_key . (sym_lit name: (_) @import.whole @alias)))
  (#any-of? @_clause ":require" ":require-macros") (#eq? @_key ":as"))
((vec_lit . (sym_lit name: (_) @specifier) (kwd_lit) @_key . (_ (sym_lit name: (_) @import.name)))
  (#any-of? @_key ":refer" ":refer-macros" ":only"))
((list_lit . (kwd_lit) @_clause [(sym_lit name: (_) @import.all) (vec_lit . (sym_lit name: (_) @import.all) .)]) (#eq? @_clause ":use"))
((list_lit . (kwd_lit) @_clause [(sym_lit name: (_) @import.module) (vec_lit . (sym_lit name: (_) @import.module) .)])
  (#any-of? @_clause ":require" ":require-macros"))
((vec_lit . (sym_lit name: (_) @import.module) . (kwd_lit) @_key . (_) .) (#any-of? @_key ":refer" ":refer-macros" ":only"))
((list_lit . (kwd_lit) @_clause) @note.ignored (#any-of? @_clause ":import" ":refer-clojure" ":gen-class"))

; Definitions

((list_lit . (sym_lit name: (_) @_form) . (sym_lit name: (_) @name) . [(str_lit) (map_lit) (comment)]* . [(list_lit) @body ((vec_lit) . (_)? @body)])
  @scope.function (#any-of? @_form "defn" "defn-" "defmacro" "definline"))
((list_lit . (sym_lit name: (_) @_form) . (sym_lit name: (_) @name) . (_)? @body)
  @scope.function (#any-of? @_form "defn" "defn-" "defmacro" "defmulti" "deftest" "defspec"))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) . (_)? @body) @scope.interface (#eq? @_form "defprotocol"))
((list_lit . (sym_lit) @_form (list_lit . (sym_lit name: (_) @name)) @scope.function) (#eq? @_form "defprotocol") (#set! hoisted))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) . (vec_lit) . (_)? @body) @scope.class (#any-of? @_form "defrecord" "deftype"))
((list_lit . (sym_lit) @_form . (sym_lit) . (vec_lit (sym_lit name: (_) @bind.member) @statement)) (#any-of? @_form "defrecord" "deftype") (#set! recursive))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @bind.variable) (_)? @value .) @statement
  (#any-of? @_form "def" "defonce") (#set! hoisted) (#set! file_scoped))
((list_lit . (sym_lit) @_form . (vec_lit (list_lit . (sym_lit name: (_) @name) . (_) . (_)? @body) @scope.function)) (#eq? @_form "letfn"))

; A method is no name of its own: calls to its multimethod or its protocol dispatch to it.
((list_lit . (sym_lit) @_form . (sym_lit) . (_) @name . (vec_lit)? . (_) @body) @scope.function (#eq? @_form "defmethod") (#set! unbound))
((list_lit . (sym_lit) @_form . (sym_lit) @target) @note.stored (#eq? @_form "defmethod"))
((list_lit . (sym_lit) @_form (list_lit . (sym_lit name: (_) @name) . [(list_lit . (vec_lit)) @body ((vec_lit) . (_)? @body)]) @scope.function)
  (#any-of? @_form "defrecord" "deftype" "reify" "proxy" "extend-type" "extend-protocol") (#set! unbound))
((list_lit . (sym_lit) @_form (list_lit . (sym_lit name: (_) @target)) @note.stored)
  (#any-of? @_form "defrecord" "deftype" "reify" "extend-type" "extend-protocol"))

((list_lit . (sym_lit name: (_) @_form)) @note.export (#match? @_form "^def.*[^-]$|^def$"))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @mark.private)) (#eq? @_form "defn-"))
((sym_lit meta: (_) @_flag name: (_) @mark.private) (#match? @_flag "^\\^(:private|[{].*:private true)") (#set! needs ":private"))
((list_lit . (sym_lit name: (_) @_form) . (sym_lit name: (_) @mark.test)) (#any-of? @_form "deftest" "defspec"))
((list_lit . (sym_lit) @_form) @mark.abstract (#eq? @_form "defmulti"))
((sym_lit name: (_) @mark.entry) (#eq? @mark.entry "-main"))
((list_lit . (sym_lit name: (_) @_form) . (sym_lit name: (_) @name) . (str_lit) @note.doc . (_)) (#match? @_form "^def"))
((list_lit . (sym_lit) @_form . (sym_lit) . (str_lit) @note.doc) (#eq? @_form "ns"))
((list_lit . (sym_lit name: (_) @_form) . (sym_lit) . (str_lit) @note.comment . (_)) (#match? @_form "^def"))

; Locals. They hide what the namespace has of their names, and their values are not followed.

((list_lit . (sym_lit) @_form) @scope.block
  (#any-of? @_form "fn" "fn*" "let" "letfn" "loop" "for" "doseq" "dotimes" "if-let" "when-let" "if-some" "when-some" "when-first" "with-open" "catch" "as->"))
(list_lit . (vec_lit)) @scope.block
((list_lit . (sym_lit) @_form . (vec_lit value: (_) @bind.variable . (_) @after))
  (#any-of? @_form "let" "loop" "for" "doseq" "dotimes" "if-let" "when-let" "if-some" "when-some" "when-first" "with-open")
  (#set! alternate "value"))
((vec_lit (kwd_lit) @_key . (vec_lit value: (_) @bind.variable . (_) @after)) (#eq? @_key ":let") (#set! alternate "value"))
(list_lit . (vec_lit) @bind.variable)
((list_lit . (sym_lit name: (_) @_form) . (sym_lit) . [(str_lit) (map_lit) (comment)]* . (vec_lit) @bind.variable)
  (#any-of? @_form "defn" "defn-" "defmacro" "definline" "fn"))
((list_lit . (sym_lit) @_form . [(vec_lit) (sym_lit)] @bind.variable) (#any-of? @_form "fn" "fn*"))
((list_lit . (sym_lit) @_form . (sym_lit) . (_) . (vec_lit) @bind.variable) (#eq? @_form "defmethod"))
((list_lit . (sym_lit) @_form . (_) . (sym_lit) @bind.variable) (#any-of? @_form "catch" "as->"))
((list_lit . (sym_lit) @_form (list_lit . (sym_lit) (vec_lit) @bind.variable)) (#eq? @_form "defprotocol"))
((list_lit . (sym_lit) @_form (list_lit . (sym_lit) . (vec_lit) @bind.variable))
  (#any-of? @_form "defrecord" "deftype" "reify" "proxy" "extend-type" "extend-protocol"))
((list_lit . (sym_lit) @_form . (vec_lit (list_lit . (sym_lit) . (vec_lit) @bind.variable))) (#eq? @_form "letfn"))
((map_lit (kwd_lit) @_key . (map_lit) @form.opaque) (#eq? @_key ":or"))
[(vec_lit) (map_lit)] @form.tuple

; Calls. Threading calls a bare name too.

((list_lit . (sym_lit) @_form (list_lit) @form.opaque)
  (#any-of? @_form "defprotocol" "defrecord" "deftype" "reify" "proxy" "extend-type" "extend-protocol"))
((list_lit . (sym_lit) @_form . (vec_lit (list_lit) @form.opaque)) (#eq? @_form "letfn"))
((vec_lit (kwd_lit) @_key . (list_lit) @form.opaque) (#any-of? @_key ":refer" ":only"))
([(list_lit . (sym_lit name: (_) @callee)) (anon_fn_lit . (sym_lit name: (_) @callee))] @form.call
  (#not-match? @callee "^([.%].*|.*[.]|def(n-?|macro|multi|method|protocol|record|type|once)?|ns|fn|let|if|do|loop|recur|try|catch|finally|throw|new|var|quote|set!)$"))
((list_lit . (sym_lit) @_form . (_) (sym_lit name: (_) @callee) @form.call) (#any-of? @_form "->" "->>" "some->" "some->>" "doto"))
((sym_lit namespace: (_) @object name: (_) @name @form.member) (#set! wants "term"))
[(sym_lit name: (_) @value) (var_quoting_lit value: (_) @value)] @form.same

; Sites and notes

((sym_ns) @site.none (#set! wants "type"))
((sym_name) @site.none (#match? @site.none "^[.%&]|[.#]$"))
((sym_name) @site.use (#match? @site.use "^[A-Z]"))
((sym_name) @site.use (#set! wants "term"))
[(dis_expr) (quoting_lit value: [(sym_lit) (list_lit) (map_lit)])] @note.ignored
((list_lit . (sym_lit) @_form) @note.ignored (#any-of? @_form "comment" "quote" "declare"))
(comment) @note.comment
