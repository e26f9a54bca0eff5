; Functions, wherever they are defined, belong to the whole script.

((function_definition name: (_) @name body: (_) @body) @scope.function (#set! hoisted))

((command name: (command_name) @_how . argument: (_) @import.all) (#any-of? @_how "source" "."))

; Variables

((declaration_command ["local" "declare" "typeset"]
  [(variable_name) @bind.variable (variable_assignment name: (variable_name) @bind.variable)]))
((program (variable_assignment name: (variable_name) @bind.variable) @statement))
((program (declaration_command (variable_assignment name: (variable_name) @bind.variable) @statement)))
((for_statement variable: (_) @bind.variable) (#set! lexical) (#set! unlisted))

; Calls. Some commands take the name of another.

((command name: (command_name (word) @callee)) @form.call (#not-match? @callee "[/=]") (#set! wants "function"))
((command name: (command_name) @_how . argument: (word) @site.call)
  (#any-of? @_how "trap" "time" "eval") (#match? @site.call "^\\w") (#set! wants "function"))
((command name: (command_name) @_how . argument: [(raw_string) (string)] @note.embedded)
  (#eq? @_how "trap") (#set! inside) (#set! uses))

((variable_name) @site.use (#set! wants "value"))
(variable_assignment name: (_) @note.write)
(comment) @note.comment
((program . (comment) @note.script) (#match? @note.script "^#!"))
