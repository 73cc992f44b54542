"""What a `Pool` and a list in one can do inside a kernel, as LLVM IR.

As numba overloads, each operation would be compiled again for each type of row, at a tenth of a second each.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, bound_function, infer_global
from numba.extending import infer_getattr, lower_builtin, models, register_model

from crumple.core.lowering import WORD, AddressType, lower_invoke, register_address, word_at

DATA, COUNT, CAPACITY, BLANK, GROW = range(5)
"""The words of a pool's header: its rows' address, two counts, a blank row's address and a `Call`."""


class PoolType(AddressType):
    def __init__(self, row: Any) -> None:
        self.row = row
        super().__init__("Pool", row.name)


class ListType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, pool: PoolType) -> None:
        self.pool = pool
        super().__init__(f"List_{pool.name}", pool.row)


register_address(PoolType)


@register_model(ListType)
class _ListModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: ListType) -> None:
        super().__init__(manager, kind, [("pool", kind.pool), ("index", types.EphemeralPointer(types.int64))])


@infer_global(len)
class _Length(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, named: Any) -> Any:
        return types.int64(arguments[0]) if isinstance(arguments[0], PoolType) else None


@infer_global(operator.getitem)
class _Item(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, named: Any) -> Any:
        pool = arguments[0]
        return pool.row(pool, types.int64) if isinstance(pool, PoolType) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, named: Any) -> Any:
        pool = arguments[0]
        return types.none(pool, types.int64, pool.row) if isinstance(pool, PoolType) else None


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]
    key = PoolType

    @bound_function("pool.add")  # type: ignore[untyped-decorator]
    def resolve_add(self, pool: PoolType, arguments: Any, named: Any) -> Any:
        return pool.row()

    @bound_function("pool.reset")  # type: ignore[untyped-decorator]
    def resolve_reset(self, pool: PoolType, arguments: Any, named: Any) -> Any:
        return pool.row(types.int64)

    @bound_function("pool.truncate")  # type: ignore[untyped-decorator]
    def resolve_truncate(self, pool: PoolType, arguments: Any, named: Any) -> Any:
        return types.none(types.int64)

    @bound_function("pool.linked_from")  # type: ignore[untyped-decorator]
    def resolve_linked_from(self, pool: PoolType, arguments: Any, named: Any) -> Any:
        return ListType(pool)(types.int64)


def _row(context: Any, builder: Any, pool: PoolType, header: Any, index: Any) -> Any:
    address = builder.add(
        builder.load(word_at(builder, header, DATA)), builder.mul(index, WORD(pool.row.size))
    )
    return builder.inttoptr(address, context.get_value_type(pool.row))


@lower_builtin(len, PoolType)  # type: ignore[untyped-decorator]
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(word_at(builder, arguments[0], COUNT))


@lower_builtin(operator.getitem, PoolType, types.int64)  # type: ignore[untyped-decorator]
def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(
            context, builder, arguments[1], _length(context, builder, signature, arguments)
        )
    return _row(context, builder, signature.args[0], *arguments)


@lower_builtin(operator.setitem, PoolType, types.int64, types.Record)  # type: ignore[untyped-decorator]
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = _item(context, builder, signature, arguments[:2])
    cgutils.raw_memmove(builder, row, arguments[2], WORD(signature.args[0].row.size), 1)
    return context.get_dummy_value()


@lower_builtin("pool.reset", PoolType, types.int64)  # type: ignore[untyped-decorator]
def _reset(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pool, header = signature.args[0], arguments[0]
    row = _row(context, builder, pool, *arguments)
    blank = builder.inttoptr(builder.load(word_at(builder, header, BLANK)), row.type)
    cgutils.raw_memcpy(builder, row, blank, WORD(pool.row.size), 1)
    return row


@lower_builtin("pool.add", PoolType)  # type: ignore[untyped-decorator]
def _add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (header,) = arguments
    count, capacity = (builder.load(word_at(builder, header, index)) for index in (COUNT, CAPACITY))
    with cgutils.if_unlikely(builder, builder.icmp_signed("==", count, capacity)):
        lower_invoke(
            context, builder, builder.load(word_at(builder, header, GROW)), builder.add(count, WORD(1))
        )
    builder.store(builder.add(count, WORD(1)), word_at(builder, header, COUNT))
    return _reset(context, builder, signature, (header, count))


@lower_builtin("pool.truncate", PoolType, types.int64)  # type: ignore[untyped-decorator]
def _truncate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[1], word_at(builder, arguments[0], COUNT))
    return context.get_dummy_value()


@lower_builtin("pool.linked_from", PoolType, types.int64)  # type: ignore[untyped-decorator]
def _linked_from(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    walk = context.make_helper(builder, signature.return_type)
    walk.pool, walk.index = arguments[0], cgutils.alloca_once_value(builder, arguments[1])
    return walk._getvalue()


@lower_builtin("iternext", ListType)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    pool, walk = signature.args[0].pool, context.make_helper(builder, signature.args[0], arguments[0])
    index = builder.load(walk.index)
    found = builder.icmp_signed("!=", index, WORD(0))
    result.set_valid(found)
    with builder.if_then(found):
        row = _row(context, builder, pool, walk.pool, index)
        following = cgutils.get_record_member(builder, row, pool.row.offset("next"), WORD)
        builder.store(builder.load(following), walk.index)
        result.yield_(row)
