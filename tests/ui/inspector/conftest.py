from tests.support.previews import open_studio

__all__ = ["open_studio"]
