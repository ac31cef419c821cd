"""Certificates: strategies as plain text, and a checker that needs none of our code. See docs/certificates.md."""
