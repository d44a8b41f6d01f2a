"""Every part of a scene, through every interface, against the machine's floor."""
