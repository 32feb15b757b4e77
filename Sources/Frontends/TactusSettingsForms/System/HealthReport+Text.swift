import TactusHost
import TactusLocalization

extension HealthReport.Finding {
    /// The localized title of the finding, and advice that the owner can follow without a terminal.
    package var screenText: (title: String, advice: String) {
        switch check {
        case "sound" where isFailure, "sound formats": (tr("No sound"), tr("Check the cable, or choose an output"))
        case "sound": (tr("No sound card is in use"), tr("Choose an output in Settings"))
        case "mixer": (tr("The sound is muted"), tr("Turn the volume up"))
        case "touch": (tr("No touch panel"), tr("Check its cable"))
        case "calibration": (tr("Taps may miss"), tr("Calibrate touch in Settings"))
        case "display", "display holder", "console": (tr("A fault in the display"), tr("Check its cable, and restart"))
        case "panel size": (tr("The panel’s size is a guess"), tr("Choose the panel in Hardware"))
        case "backlight": (tr("The screen cannot be dimmed"), tr("Restart the device"))
        case "fonts": (tr("Fonts are missing"), tr("Some titles may show as boxes"))
        case "configuration": (tr("A setting is not valid"), tr("The others still hold"))
        case "library" where !isFailure: (tr("No music yet"), tr("Add music in Settings"))
        case "library": (tr("Some music is out of reach"), tr("Check its drive or share"))
        case "state folder": (tr("Settings are not being saved"), tr("The SD card may be failing"))
        case "damaged file": (tr("A saved file is damaged"), fileName ?? tr("The SD card may be failing"))
        case "unsaved file": (tr("Changes are not being saved"), fileName ?? tr("The SD card may be failing"))
        case "free space": (tr("The SD card is nearly full"), tr("Play from a USB drive instead"))
        case "power": (tr("The power is too weak"), tr("Use a stronger power supply"))
        case "temperature": (tr("The board is too hot"), tr("Give it more air"))
        case "read-only root": (tr("The system is not protected"), tr("Restart the device"))
        case "network": (tr("A fault in the network"), tr("Check Wi-Fi, or the cable"))
        case "shares": (tr("A share needs attention"), tr("Open Network shares"))
        case "programme": (tr("The autoplay source is missing"), tr("Check its drive or share"))
        case "visitors": (tr("A fault in the visitors’ folder"), tr("Check its drive or share"))
        case "card reader": (tr("No RFID reader"), tr("Check its cable"))
        case "airplay": (tr("AirPlay is not working"), tr("Switch it off and on again"))
        case "bluetooth": (tr("Bluetooth is not working"), tr("Switch it off and on again"))
        case "time": (tr("The time is not known yet"), tr("Set the time"))
        default: (tr("Something needs attention"), tr("Save a report, and ask for help"))
        }
    }
}
