"""What can be checked of the cluster files without renting a machine."""

import json
import re
import shlex
from importlib import metadata, resources
from pathlib import Path

import jsonschema
import typer
import yaml
from ray.autoscaler._private.aws.config import DEFAULT_AMI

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


def test_every_rented_machine_names_an_image_that_is_not_rays_default():
    images = [own["node_config"]["ImageId"] for own in load("ray-cluster.yaml")["available_node_types"].values()]
    assert all(re.fullmatch(r"ami-[0-9a-f]{17}", image) for image in images)
    assert not set(images) & set(DEFAULT_AMI.values())


def test_the_kuberay_operator_has_the_token_and_only_the_head_has_the_keys():
    cluster = load("kuberay-job.yaml")["spec"]["rayClusterSpec"]
    groups = [cluster["headGroupSpec"], *cluster["workerGroupSpecs"]]
    assert cluster["authOptions"] == {"mode": "token"}
    assert ["envFrom" in group["template"]["spec"]["containers"][0] for group in groups] == [True, False]


def load(name):
    return yaml.safe_load((CONFIGS / name).read_text())
