"""The API's messages, generated from the proto by `make stubs`."""
