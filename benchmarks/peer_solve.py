"""Runs team-formation on a job read from standard input. `peer.py` starts it in the package's environment."""

import json
import sys


def main() -> None:
    import pandas as pd
    from team_formation.team_assignment import TeamAssignment

    job = json.load(sys.stdin)
    constraints = pd.DataFrame(job["constraints"], columns=["attribute", "type", "weight"])
    model = TeamAssignment(pd.DataFrame(job["roster"]), constraints, job["size"])
    model.solve(max_time_in_seconds=job["seconds"])
    result = {}
    if model.solution_found:
        result = {"cost": model.solver.ObjectiveValue(), "team_of": model.participants["team_num"].tolist()}
        result["optimal"] = model.solver.ObjectiveValue() == model.solver.BestObjectiveBound()
    print(json.dumps(result))


if __name__ == "__main__":
    main()
