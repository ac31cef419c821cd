"""What is peculiar to S3: its addresses, its errors, and writing an object so that no failure publishes a part."""

import copy
import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from pyarrow import fs

from c4book.builds.errors import StorageAwayError, StorageError
from c4book.files import temporary_name
from c4solver import InputError

SCHEME = "s3://"

_ONE_REQUEST_BYTES = 8 << 20  # From 10 MB up, pyarrow uploads in parts.
# pyarrow tells S3's errors apart only in its messages, as in "AWS Error SLOW_DOWN during PutObject operation".
_PASSING = re.compile(
    r"AWS Error (NETWORK_CONNECTION|SERVICE_UNAVAILABLE|SLOW_DOWN|THROTTLING|INTERNAL_FAILURE|REQUEST_TIMEOUT"
    r"|\w+ \(HTTP status (50[0234]|408|429)\))"
)
_KEYS = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
_CAUSES = {
    "INVALID_ACCESS_KEY_ID": f"S3 does not know the access key: check {_KEYS}",
    "SIGNATURE_DOES_NOT_MATCH": f"the secret key is wrong: check {_KEYS}",
    "ExpiredToken": "the S3 keys have expired: get new ones",
    "ACCESS_DENIED": f"S3 denies access, so the keys are missing or have no rights here: set {_KEYS}",
    "NO_SUCH_BUCKET": "there is no such bucket: create it, or correct its name",
    "HTTP status 507": "the S3 server is full: free some space there",
}


class S3Place:
    """A prefix in a bucket. Keys come from where the AWS tools look for them."""

    def __init__(self, location: str) -> None:
        self.base = location[len(SCHEME) :].strip("/")
        self._bucket = self.base.partition("/")[0]
        if not self.base:
            raise InputError(f'"{location}" names no bucket: write s3://bucket/prefix')
        if {"", ".", ".."} & set(self.base.split("/")):
            raise InputError(f'"{location}" has "//", "." or ".." in its path: write s3://bucket/prefix')
        try:
            self._settings = self._find_server()
            self.filesystem = fs.S3FileSystem(**self._settings)
            self._refuse_missing_bucket()
        except OSError as error:
            raise self.explain(error, f"cannot open {location}") from None

    def without_retries(self) -> Self:
        """The same place, where each request is sent just once. Otherwise pyarrow tries three times, seconds apart."""
        place = copy.copy(self)
        place.filesystem = fs.S3FileSystem(**self._settings, retry_strategy=fs.AwsStandardS3RetryStrategy(1))
        return place

    def upload(self, path: str, data: bytes | memoryview, may_publish: Callable[[], None]) -> None:
        """Makes or replaces an object. `may_publish` can raise, and is called just before the request that does so.

        pyarrow cannot abandon an upload: closing it, even after an error, publishes as much as was written. So what
        takes more than one request goes under a temporary name first, and is then copied within the server.
        """
        may_publish()
        if len(data) <= _ONE_REQUEST_BYTES:
            self._put(path, data)
            return
        parent, _, name = path.rpartition("/")
        temporary = f"{parent}/{temporary_name(name)}"
        try:
            self._put(temporary, data)
            may_publish()
            self.filesystem.copy_file(temporary, path)
        finally:
            with suppress(OSError):
                self.filesystem.delete_file(temporary)

    def explain(self, error: OSError, failure: str) -> StorageError:
        """pyarrow's error as one of ours, whose message is `failure` and then the cause and the remedy."""
        text = " ".join(str(error).split())
        if _PASSING.search(text):
            return StorageAwayError(f"{failure}: S3 is out of reach or of service ({text.partition('AWS Error ')[2]})")
        if "ACCESS_DENIED during HeadObject" in text:
            # The answer to a HEAD request has no body, and so no cause. That to a listing has.
            try:
                self.filesystem.get_file_info(fs.FileSelector(self.base, allow_not_found=True))
            except OSError as fuller:
                text = f"{fuller} {text}"
        return StorageError(f"{failure}: {next((cause for code, cause in _CAUSES.items() if code in text), text)}")

    def _find_server(self) -> dict[str, object]:
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
        region = region or ("us-east-1" if endpoint else fs.resolve_s3_region(self._bucket))
        return {"endpoint_override": endpoint, "region": region, "allow_delayed_open": True}

    def _refuse_missing_bucket(self) -> None:
        """Otherwise it looks like an empty one."""
        try:
            is_missing = self.filesystem.get_file_info(self._bucket).type == fs.FileType.NotFound
        except OSError as error:
            if "ACCESS_DENIED" not in str(error):  # Keys may have rights to a prefix, but none to its bucket.
                raise
            is_missing = False
        if is_missing:
            raise OSError("NO_SUCH_BUCKET")

    def _put(self, path: str, data: bytes | memoryview) -> None:
        def put() -> None:
            with self.filesystem.open_output_stream(path, compression=None) as stream:
                stream.write(data)

        # In the main thread, Ctrl-C between opening and writing would publish an empty object.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(put).result()
