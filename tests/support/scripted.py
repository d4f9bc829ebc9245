"""Replies for any problem of any benchmark that depend on the request alone, so that reruns get the same."""

import re
import zlib

from support.openai_server import fenced


def any_problem(request):
    """Mostly trivial answers, of several classes. Sums of two numbers get the right one."""
    choice = zlib.crc32(request.contents("user")[0].encode()) % 4
    if request.header is None:
        java = "Java" in request.text
        replies = ["assert true;", "assert false;"] if java else ["assert True", "assert False"]
        return "I cannot say." if choice == 3 else fenced(replies[choice // 2])
    names = re.findall(r"[(,] ?(\w+): ", request.header)
    if "Add two numbers" in request.text and len(names) == 3:
        return request.define(f"{names[2]} == {names[0]} + {names[1]}")
    return request.define("false" if choice == 0 and request.repair == 0 else "true")
