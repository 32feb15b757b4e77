// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "Gallery",
    dependencies: [
        // docs/toolkit.md has the line for a project of your own.
        .package(name: "tactus", path: "../..")
    ],
    targets: [
        .executableTarget(name: "Gallery", dependencies: [.product(name: "TactusKiosk", package: "tactus")])
    ]
)
