/// NetworkManager's D-Bus interface names and object paths.
enum NetworkManagerNames {
    static let manager = "org.freedesktop.NetworkManager"
    static let device = manager + ".Device"
    static let wireless = manager + ".Device.Wireless"
    static let accessPoint = manager + ".AccessPoint"
    static let activation = manager + ".Connection.Active"
    static let settings = manager + ".Settings"
    static let profile = manager + ".Settings.Connection"

    static let managerObject = "/org/freedesktop/NetworkManager"
    static let settingsObject = managerObject + "/Settings"
}

/// An `NMDeviceState`. The value increases as activation proceeds.
struct DeviceState: Equatable {
    static let unmanaged = DeviceState(10)
    static let unavailable = DeviceState(20)
    static let disconnected = DeviceState(30)
    static let prepare = DeviceState(40)
    static let ipConfig = DeviceState(70)
    static let activated = DeviceState(100)
    static let failed = DeviceState(120)

    let number: Int

    init(_ number: Int) { self.number = number }
}
