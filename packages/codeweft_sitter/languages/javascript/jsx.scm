; A lower-case tag is the platform's own, not a component.

((jsx_opening_element name: (identifier) @site.none) (#match? @site.none "^[a-z]"))
((jsx_self_closing_element name: (identifier) @site.none) (#match? @site.none "^[a-z]"))
(jsx_opening_element name: (_) @site.render)
(jsx_self_closing_element name: (_) @site.render)
(jsx_closing_element name: (member_expression) @form.opaque)
