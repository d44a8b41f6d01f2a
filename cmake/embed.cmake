# embed_files(TARGET FUNCTION BASES FILES...) builds the files into TARGET, as `motes::FUNCTION()` of platform/embedded.hpp.
# Each is named by its path below the last of the folders BASES that holds it.
function(embed_files target function bases)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
    set(text "#include \"platform/embedded.hpp\"\nnamespace motes {\n")
    set(rows "")
    set(index 0)
    foreach(path IN LISTS ARGN)
        foreach(base IN LISTS bases)
            cmake_path(IS_PREFIX base "${path}" holds)
            if(holds)
                file(RELATIVE_PATH name "${base}" "${path}")
            endif()
        endforeach()
        set(symbol "motes_${function}_${index}")
        string(APPEND text
            "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n${symbol}_end: .popsection)\");\n"
            "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
        string(APPEND rows "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
        math(EXPR index "${index} + 1")
    endforeach()
    string(APPEND text "const EmbeddedFiles& ${function}() {\nstatic const EmbeddedFiles files{${rows}};\nreturn files;\n}\n}\n")
    file(CONFIGURE OUTPUT "${source}" CONTENT "${text}" @ONLY)
    target_sources(${target} PRIVATE "${source}")
    # The compiler does not report what .incbin reads, and link-time optimisation loses its labels.
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${ARGN}" COMPILE_OPTIONS -fno-lto)
endfunction()
