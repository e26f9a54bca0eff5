"""Builds the resolver, whose components resolve names, infer types and look up members."""

from codeweft_sitter.recursion import allow_deep_recursion
from codeweft_sitter.resolve.calls.callable_objects import CallableObjects
from codeweft_sitter.resolve.calls.callables import Callables
from codeweft_sitter.resolve.calls.overloads import Overloads
from codeweft_sitter.resolve.calls.return_types import Calls
from codeweft_sitter.resolve.core.memo import MemoTable
from codeweft_sitter.resolve.core.project import Project, Repository
from codeweft_sitter.resolve.extensions.conformance import Conformance
from codeweft_sitter.resolve.extensions.lookup import Extensions
from codeweft_sitter.resolve.extensions.scoped import ScopedExtensions
from codeweft_sitter.resolve.extensions.traits import Traits
from codeweft_sitter.resolve.names.forward_declarations import ForwardDeclarations
from codeweft_sitter.resolve.names.imports import Imports
from codeweft_sitter.resolve.names.lookup import Names
from codeweft_sitter.resolve.names.namespaces import NamespaceLookup
from codeweft_sitter.resolve.types.assignability import Assignability
from codeweft_sitter.resolve.types.bases import Ancestry
from codeweft_sitter.resolve.types.class_members import ClassMembers
from codeweft_sitter.resolve.types.evaluate import Types
from codeweft_sitter.resolve.types.members import Members
from codeweft_sitter.resolve.types.stubs import Stubs
from codeweft_sitter.resolve.types.type_arguments import Inference


class Resolver:
    def __init__(self, repository: Repository) -> None:
        allow_deep_recursion()
        self.memo = MemoTable()
        self.project = Project(repository, self.memo)
        self.names: Names = Names(self)
        self.imports: Imports = Imports(self)
        self.types: Types = Types(self)
        self.members: Members = Members(self)
        self.ancestry: Ancestry = Ancestry(self)
        self.class_members: ClassMembers = ClassMembers(self)
        self.stubs: Stubs = Stubs(self)
        self.calls: Calls = Calls(self)
        self.callables: Callables = Callables(self)
        self.inference: Inference = Inference(self)
        self.spaces: NamespaceLookup = NamespaceLookup(self)
        self.conformance: Conformance = Conformance(self)
        self.extensions: Extensions = Extensions(self)
        self.traits: Traits = Traits(self)
        self.overloads: Overloads = Overloads(self)
        self.objects: CallableObjects = CallableObjects(self)
        self.scoped: ScopedExtensions = ScopedExtensions(self)
        self.assignability: Assignability = Assignability(self)
        self.prototypes: ForwardDeclarations = ForwardDeclarations(self)

    def release(self) -> None:
        """Free all cached data now. The cyclic garbage collector would take longer."""
        for holder in (self.memo, self.project, self):
            vars(holder).clear()
