# The program finds its worker and its samples by its own path, so the installed tree can be moved.
install(TARGETS layersmith layersmith-worker DESTINATION bin)
install(DIRECTORY samples DESTINATION share/layersmith PATTERN "make-*" EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/layersmith)
install(DIRECTORY docs DESTINATION share/doc/layersmith PATTERN make-screenshots EXCLUDE)
install(FILES resources/package/copyright DESTINATION share/doc/layersmith)
install(FILES resources/package/layersmith.desktop DESTINATION share/applications)
install(FILES resources/package/layersmith.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES resources/package/completion.bash DESTINATION share/bash-completion/completions RENAME layersmith)
install(FILES resources/package/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _layersmith)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME layersmith)
set(CPACK_PACKAGE_CONTACT "The Layersmith project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for custom neural-network layers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Write a layer's shapes and its CUDA or OpenCL kernel side by side. Layersmith
runs, verifies, times, tunes, presents and exports it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_STRIP_FILES ON)
# dpkg-shlibdeps finds what is linked. These are loaded or started at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd, qt6-qpa-plugins, python3-numpy, fonts-inter, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "oclgrind, openssh-client")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
