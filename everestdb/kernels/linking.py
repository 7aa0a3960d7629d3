"""numba's code generator, less the work that no kernel uses.

numba optimises every function and makes machine code of it, though a callee is only ever linked into its callers,
where both are done again. These classes override private methods: if numba renames one, compiling is merely slower.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from llvmlite.binding import Linkage, parse_assembly
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

# How the names begin of the functions that unpack a kernel's arguments, from Python and from C.
_FOR_PYTHON, _FOR_C = "_ZN7cpython", "cfunc."
_VECTOR_SUM = "llvm.sadd.sat"


class _Library(JITCodeLibrary):
    is_callee = False

    def add_ir_module(self, module: Any) -> None:
        self.is_callee = True  # Until numba asks for its address.
        has_vectors = any(name.startswith(_VECTOR_SUM) for name in module.globals)
        for function in module.functions:
            if function.name.startswith(_FOR_C):
                return
            if has_vectors and not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")  # Its loops need all the registers.
            if function.name.startswith(_FOR_PYTHON):  # Often longer than its kernel, and run once a call.
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)

    def get_pointer_to_function(self, name: str) -> int:
        if any(function.name == name for function in self._final_module.functions):
            self.is_callee = False
        return super().get_pointer_to_function(name)

    def _optimize_functions(self, module: Any) -> None:
        """numba sets its passes up for mere declarations too. Lighter ones would leave the vector loops slower."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration and not function.name.startswith(_FOR_PYTHON):
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        if not self.is_callee:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if not self.is_callee:
            return super()._finalize_final_module()
        # Its link to its Python module may go if unused. Kept, it makes loading the caller import that module.
        for variable in self._final_module.global_variables:
            if variable.linkage == Linkage.common:
                variable.linkage = Linkage.linkonce_odr
        self._finalized = True

    def serialize_using_object_code(self) -> Any:
        """With its names in place of its bitcode, which takes most of the loading and serves only to link it."""
        *head, (machine_code, _) = super().serialize_using_object_code()
        module = self._final_module
        names = [each.name for each in module.functions if each.name.startswith(_FOR_PYTHON)]
        names += [each.name for each in module.global_variables if each.linkage == Linkage.common]
        listing = parse_assembly("".join(f'@"{name}" = global i8 0\n' for name in names))
        return *head, (machine_code, listing.as_bitcode())


class _Codegen(JITCPUCodegen):
    _library_class = _Library

    def set_env(self, name: str, environment: Any) -> None:
        if self._engine.is_symbol_defined(name):
            super().set_env(name, environment)


@cache
def _codegen() -> _Codegen:
    return _Codegen("everestdb")


@contextmanager
def linking_callees() -> Iterator[None]:
    """Only while one of our kernels compiles, so that a program's own numba code is compiled as usual."""
    context = cpu_target.target_context
    with global_compiler_lock:
        usual, context._internal_codegen = context._internal_codegen, _codegen()
        try:
            yield
        finally:
            context._internal_codegen = usual
