"""The GitHub Action: run `blast`, and keep one comment on the pull request up to date."""

import subprocess
import sys
from os import environ

import httpx2

MARK = "<!-- codeweft blast -->"


def main() -> int:
    command = [sys.executable, "-I", "-m", "codeweft", "blast", "--format=markdown"]
    command += [f"--base={base}"] if (base := environ.get("INPUT_BASE")) else []
    command += [f"--fail-on={level}"] if (level := environ.get("INPUT_FAIL_ON")) else []
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if done.stdout:
        with open(environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
            summary.write(done.stdout)
        if environ.get("INPUT_TOKEN") and environ.get("PULL_REQUEST"):
            try:
                post(f"{MARK}\n{done.stdout}")
            except httpx2.HTTPError as error:  # a fork's token may only read
                print(f"::warning::The report is only in the job's summary: {error!r}")
    return done.returncode


def post(body: str) -> None:
    issues = f"{environ['GITHUB_API_URL']}/repos/{environ['GITHUB_REPOSITORY']}/issues"
    comments = f"{issues}/{int(environ['PULL_REQUEST'])}/comments"
    with httpx2.Client(headers={"Authorization": f"Bearer {environ['INPUT_TOKEN']}"}) as client:
        method, target, page = "POST", comments, f"{comments}?per_page=100"
        while page:
            response = client.get(page).raise_for_status()
            for comment in response.json():
                if comment["user"]["type"] == "Bot" and comment["body"].startswith(MARK):
                    method, target = "PATCH", f"{issues}/comments/{comment['id']}"
            page = response.links.get("next", {}).get("url", "")
        client.request(method, target, json={"body": body}).raise_for_status()


if __name__ == "__main__":
    sys.exit(main())
