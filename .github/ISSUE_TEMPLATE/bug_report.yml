name: Bug report
description: A wrong or missing line, an error, a crash, or a slow frame
body:
  - type: textarea
    id: problem
    attributes:
      label: What did you see, and what did you expect?
      description: Add a screenshot, and any error or warning that Godot printed.
    validations:
      required: true
  - type: textarea
    id: steps
    attributes:
      label: How can we see it too?
      description: Name the Keyline nodes and their settings. A small zipped project helps most.
    validations:
      required: true
  - type: textarea
    id: device
    attributes:
      label: Device report
      description: >-
        Run Keyline's demo on the device that has the problem, with the same renderer. Open its
        Check page, press "Check this device" and then "Copy the report", and paste that here.
        If you cannot run the demo, give the versions of Keyline, Godot and the OS, the renderer and the GPU.
      render: text
    validations:
      required: true
