import TactusCore

/// A persistent fault of the device, which its owner must correct.
package enum DeviceError: UserFacingError, Equatable {
    case settingsNotSaved(TactusError)
    case calibrationNotSaved(TactusError)
    case lowVoltage
    case rootNotProtected
    case exhibit(Message)
    case visitorDirectoryMissing(Path)
    case visitorDirectoryOutsideLibrary(Path)

    package var message: Message {
        switch self {
        case .settingsNotSaved(let error): translatable("the settings are not being saved: \(error)")
        case .calibrationNotSaved(let error): translatable("the calibration is not being saved: \(error)")
        case .lowVoltage: translatable("low voltage: use a stronger power supply or a shorter cable")
        case .rootNotProtected: translatable("the SD card is not protected, though that was asked for")
        case .exhibit(let fault): translatable("a fault in the exhibit: \(fault)")
        case .visitorDirectoryMissing(let directory):
            translatable("visitors have nothing to browse: their folder is \(directory), which is not there")
        case .visitorDirectoryOutsideLibrary(let directory):
            translatable("visitors have nothing to browse: their folder is \(directory), which is not in the library")
        }
    }

    package var terminalAdvice: String? {
        switch self {
        case .rootNotProtected: "See 'tactus doctor'"
        case .visitorDirectoryMissing, .visitorDirectoryOutsideLibrary: "Check ui.visitor_folder"
        case .exhibit, .settingsNotSaved, .calibrationNotSaved, .lowVoltage: nil
        }
    }
}
