// A new course is most likely on this computer's clocks.
document.querySelector("[name=zone]").value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
