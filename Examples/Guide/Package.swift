// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "Guide",
    dependencies: [
        // In a project of your own, name the repository and a version instead.
        .package(name: "tactus", path: "../..")
    ],
    targets: [
        .executableTarget(name: "Guide", dependencies: [.product(name: "TactusKiosk", package: "tactus")])
    ]
)
