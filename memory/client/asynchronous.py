"""`AsyncClient`: each call is `Client`'s, made on a worker thread so that the event loop stays free."""

from collections.abc import Callable, Coroutine
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from anyio import to_thread

from memory.client.synchronous import Client, RemoteHooks

P = ParamSpec("P")
R = TypeVar("R")


class _Wrapper:
    def __init__(self, wrapped: Client | RemoteHooks) -> None:
        self._wrapped = wrapped


def _awaitable(
    method: Callable[Concatenate[Any, P], R],
) -> Callable[Concatenate[_Wrapper, P], Coroutine[Any, Any, R]]:
    @wraps(method)
    async def call(self: _Wrapper, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await to_thread.run_sync(
            partial(method, self._wrapped, *args, **kwargs), abandon_on_cancel=True
        )

    return call


class AsyncHooks(_Wrapper):
    before_llm_call = _awaitable(RemoteHooks.before_llm_call)
    after_tool_call = _awaitable(RemoteHooks.after_tool_call)
    after_llm_call = _awaitable(RemoteHooks.after_llm_call)
    task_end = _awaitable(RemoteHooks.task_end)


class AsyncClient(_Wrapper):
    """`Client`, with `await`."""

    def __init__(self, url: str, key: str | None = None) -> None:
        super().__init__(client := Client(url, key))
        self.hooks = AsyncHooks(client.hooks)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    close = _awaitable(Client.close)
    remember = _awaitable(Client.remember)
    get = _awaitable(Client.get)
    find = _awaitable(Client.find)
    update = _awaitable(Client.update)
    forget = _awaitable(Client.forget)
    undo = _awaitable(Client.undo)
    stats = _awaitable(Client.stats)
    recall = _awaitable(Client.recall)
    ask = _awaitable(Client.ask)
    learn = _awaitable(Client.learn)
    why_not = _awaitable(Client.why_not)
