"""The landing page: Huber loss beside squared and absolute loss."""
