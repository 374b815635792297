"""The notebook: runs kept on the device, and the series made of them."""
