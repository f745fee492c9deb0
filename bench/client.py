"""Drive the Python client: answer each line of input, a trial, with its time and what the model got."""

import json
import sys
import time

from attache import Attache, Ref


def main(url: str, api_key: str) -> None:
    """Carry out trials until the input ends."""
    with Attache(url, api_key) as service:
        for line in sys.stdin:
            trial = json.loads(line)
            user = service.user(trial["user"])
            start = time.perf_counter_ns()
            file_id = user.upload(trial["path"])["id"]
            refs: list[Ref] = [{"id": file_id, "turn": 0}]
            expansion = user.expand(refs, model=trial["model"], conversation="c", read_tool=True)
            if "read" in trial:
                refs.append({"id": file_id, "turn": 2, "in": "tool_result", "read": trial["read"]})
                start = time.perf_counter_ns()
                expansion = user.expand(refs, model=trial["model"], conversation="c", read_tool=True)
            wall = time.perf_counter_ns() - start
            items = [{"as": item["as"], "reason": item.get("reason")} for item in expansion["items"]]
            print(json.dumps({"wall": wall, "items": items}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
