"""Plays a trial on a server."""

import contextlib
import socket
import sys
from collections.abc import Callable, Iterator

from numpy.typing import ArrayLike

from ._native import Error, Observations
from .model import Cue, Model

MESSAGE_LIMIT = 48 << 20


def play(
    policy: Callable[[Observations], ArrayLike], host: str | None = None, port: int | None = None
) -> list[float]:
    """Plays a policy that takes the environment's observations, and gives each run's score.

    Without a host or port, they are the last two arguments on the command line.
    """
    return play_with_model(lambda model: policy(model.observation), host, port)


def play_with_model(
    decide: Callable[[Model], ArrayLike], host: str | None = None, port: int | None = None
) -> list[float]:
    """The same for a function that takes the forward model, and gives an action."""
    model = Model()
    cue = None
    with socket.create_connection(_address(host, port)) as server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for message, is_behind in _messages(server):
            cue = model.feed(message)
            if cue is Cue.PROMPTED and (model.lockstep or not is_behind):
                reply = model.reply(decide(model))
                # The server's last messages may still wait to be read.
                with contextlib.suppress(ConnectionError):
                    server.sendall(reply)
    if cue is not Cue.RUN_ENDED:
        raise ConnectionError("the server closed the connection before the trial ended")
    return model.scores


def _address(host: str | None, port: int | None) -> tuple[str, int]:
    if port is not None:
        return host or "127.0.0.1", port
    if host is not None:
        raise Error("a host needs a port")
    if len(sys.argv) < 3 or not sys.argv[-1].isdecimal():
        sys.exit(f"usage: {sys.argv[0]} HOST PORT")
    return sys.argv[-2], int(sys.argv[-1])


def _messages(server: socket.socket) -> Iterator[tuple[bytes, bool]]:
    """Gives each message, and whether a newer regular `T` has already come."""
    unfinished = b""
    with contextlib.suppress(ConnectionError):
        while block := server.recv(1 << 20):
            *messages, unfinished = (unfinished + block).split(b";")
            if len(unfinished) > MESSAGE_LIMIT:
                raise Error(f"the server sent a message of over {MESSAGE_LIMIT >> 20} MB")
            kinds = [message.lstrip()[:1] for message in messages]
            # The extra T that follows a bounce is no regular one.
            prompts = [i for i, kind in enumerate(kinds) if kind == b"T" and kinds[i - 1] != b"B"]
            for index, message in enumerate(messages):
                yield message, bool(prompts) and index < prompts[-1]
