name: It does not work on my device
description: The page, the camera or a video fails on a phone, tablet or computer, or a result looks wrong.
body:
  - type: textarea
    id: happened
    attributes:
      label: What happened?
      description: What you did, what you expected, and what the page said. If a period looks wrong, add your stopwatch's time for 20 swings.
    validations:
      required: true
  - type: input
    id: device
    attributes:
      label: Device and browser
      description: Browsers hide the model, so the report below cannot name it.
      placeholder: iPhone 13, iOS 18.5, Safari
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report of "Check this device"
      description: >-
        On that device, follow "Check this device" at the foot of the page, or add #check to its address.
        Wait half a minute, press "Copy the report", and paste it here. It holds no picture or personal data.
        If the check itself does not start, write that.
      render: text
    validations:
      required: true
