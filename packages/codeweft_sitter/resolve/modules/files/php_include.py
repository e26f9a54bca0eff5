"""Files that are included by a path, which may be joined to the includer's folder, as in PHP."""

from codeweft_sitter.language import Language
from codeweft_sitter.resolve.modules.files.search_path import SearchPathStrategy


class PhpIncludeStrategy(SearchPathStrategy):
    def path_of(self, language: Language, specifier: str) -> str:
        return super().path_of(language, specifier).lstrip("/")
