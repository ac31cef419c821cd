# Machines on AWS for Ray's cluster launcher: one head that stays, and spot workers that may come and go.
# It rents machines until `ray down`. docs/cluster.md has the steps. Run them from the repository's root, after `uv build`.
cluster_name: c4book
max_workers: 8

provider:
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    resources: {}
    node_config:
      InstanceType: c7a.2xlarge
      # Canonical's Ubuntu 24.04 for x86-64 in us-west-2; each region has its own ID. Ray's default, Ubuntu 18.04, is too
      # old for pyarrow's wheels. A "resolve:ssm:" name will not do: the head starts the workers, and may not look one up.
      ImageId: &image ami-075686beab831bb7f
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 64, VolumeType: gp3}  # in GB; the image's own 8 leave little room for a build
  worker:
    # A build uses the nodes that it finds and asks for no more, so the minimum is the cluster's size.
    min_workers: 8
    max_workers: 8
    resources: {}
    node_config:
      InstanceType: c7a.8xlarge
      ImageId: *image
      BlockDeviceMappings: *disk
      InstanceMarketOptions:
        MarketType: spot

file_mounts:
  ~/wheels: ./dist

setup_commands:
  - test -x ~/.local/bin/uv || curl -LsSf https://astral.sh/uv/install.sh | sh
  - test -d ~/venv || (~/.local/bin/uv venv --python 3.11 ~/venv && echo 'source ~/venv/bin/activate' >> ~/.bashrc)
  - ~/.local/bin/uv pip install --python ~/venv --compile-bytecode ~/wheels/c4book-*.whl "ray[default]" boto3
head_setup_commands: []

head_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --head --port=6379 --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379
