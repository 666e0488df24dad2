"""A scene is a pure function from settings to a frame. Page runs and drags call the same one."""
