"""What can be checked of the cluster files without renting a machine."""

import json
import shlex
from importlib import metadata, resources
from pathlib import Path

import jsonschema
import typer
import yaml

from c4jobs.main import app

CONFIGS = Path(__file__).parents[2] / "configs"


def test_the_ray_cluster_file_fits_rays_schema():
    schema = json.loads(resources.files("ray").joinpath("autoscaler/ray-schema.json").read_text())
    assert not list(jsonschema.Draft7Validator(schema).iter_errors(load("ray-cluster.yaml")))


def test_the_kuberay_job_runs_a_valid_command_on_our_ray():
    job = load("kuberay-job.yaml")["spec"]
    program, command, *flags = shlex.split(job["entrypoint"])
    parsed = typer.main.get_command(app).commands[command].make_context(command, flags).params
    assert (program, parsed["address"], parsed["out"][:5]) == ("c4book", "auto", "s3://")
    assert job["rayClusterSpec"]["rayVersion"] == metadata.version("ray")


def load(name):
    return yaml.safe_load((CONFIGS / name).read_text())
